// A screenful of thumbnails. They are one stop for Tab, and arrow keys move among them.

import { resume } from "./adding.js";
import { hasFailed, kept } from "./curation.js";
import { $, count, fromTemplate, setText, showList } from "./dom.js";
import { go } from "./review-view.js";
import * as store from "./store.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1 };

// Only thumbnails that can be seen are fetched, since the server decodes a whole photo for each.
const inSight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const photo = isIntersecting && store.get(target.dataset.id);
    const picture = photo && store.collection.picture(photo, true);
    if (!picture) continue;
    inSight.unobserve(target);
    picture.then((url) => ($("img", target).src = url), () => target.classList.add("unseen"));
  }
});

export function showStrip({ ids, at, first }) {
  const hadFocus = $("#strip").contains(document.activeElement);
  const photos = ids.slice(first, first + store.SCREENFUL).map(store.get).filter(Boolean);
  showList($("#strip"), photos, create, (node, photo) => update(node, photo, photo.id === ids[at]));
  if (hadFocus) $("#strip [aria-current='true']").focus({ preventScroll: true });
  $("#earlier").hidden = first === 0;
  $("#later").hidden = first + store.SCREENFUL >= ids.length;
}

function create({ id }) {
  const node = fromTemplate("thumb");
  $("button", node).onclick = () => {
    store.select(id);
    resume();
  };
  return node;
}

function update(node, photo, isSelected) {
  const button = $("button", node);
  const state = hasFailed(photo) ? "failed" : photo.row ? "ready" : "waiting";
  const questions = kept(photo).length;
  if (isSelected && button.ariaCurrent !== "true") scrollStripTo(node);
  Object.assign(button, {
    className: `${state}${photo.done ? " done" : ""}`,
    tabIndex: isSelected ? 0 : -1,
    ariaCurrent: String(isSelected),
    title: photo.name,
    ariaLabel: `${photo.name}: ${state === "ready" ? count(questions, "question") : state}${photo.done ? ", reviewed" : ""}`,
  });
  setText($(".badge", node), { failed: "!", waiting: "", ready: String(questions) }[state]);
  if (node.dataset.blob === String(photo.blob)) return;
  node.dataset.blob = photo.blob;
  inSight.unobserve(node);
  inSight.observe(node);
}

// After the rest of the strip is there.
const scrollStripTo = (node) => queueMicrotask(() => node.scrollIntoView({ block: "nearest", inline: "nearest" }));

$("#strip").onkeydown = (event) => {
  if (!STEPS[event.key]) return;
  event.preventDefault();
  go(STEPS[event.key]);
};
$("#earlier").onclick = () => store.goTo(store.view().first - store.SCREENFUL);
$("#later").onclick = () => store.goTo(store.view().first + store.SCREENFUL);
