// The photo, the boxes on it, and a button for each thing.

import { server } from "./api.js";
import { askAbout, askingMore } from "./asking.js";
import { $, element, setText } from "./dom.js";
import { baseName, colorAsThing, thingName } from "./names.js";
import { focusThing, isCorrecting, showScene } from "./scene-view.js";
import * as store from "./store.js";

// Beyond this many things, labels would hide the photo, and chips would be a long way to tab.
const CROWD = 8;

const drawn = { picture: "", things: "" };

export function showPhoto(photo) {
  setText($("#photo-name"), baseName(photo.name));
  $("#photo-name").title = photo.name;
  const picture = [photo.id, photo.blob, photo.name].join();
  const things = JSON.stringify([photo.id, Boolean(photo.row), photo.things]);
  if (picture !== drawn.picture) drawPicture(photo);
  if (things !== drawn.things) drawThings(photo);
  Object.assign(drawn, { picture, things });
  $("#photo").classList.toggle("waiting", !photo.row && !photo.error);
  for (const node of thingNodes()) node.classList.toggle("busy", askingMore.get(photo.id)?.about === node.dataset.thing);
  showScene(photo);
}

const thingNodes = () => $("#photo").querySelectorAll("[data-thing]");

/** Light these things and dim the others. With none, all look alike. */
export function light(ids) {
  $("#figure").classList.toggle("lighting", ids.length > 0);
  for (const node of thingNodes()) node.classList.toggle("lit", ids.includes(node.dataset.thing));
}

function drawPicture(photo) {
  const picture = store.collection.picture(photo);
  $("#figure img")?.remove();
  setText($("#unseen"), !picture && photo.row ? `Add the photo ${photo.name} to see it, or drop its folder.` : "");
  if (!picture) return;
  const image = element("img", { alt: photo.name, draggable: false });
  const setRatio = ({ width, height }) => image.parentNode?.style.setProperty("--ratio", width / height);
  $("#figure").prepend(image);
  if (photo.row) {
    setRatio(photo.row);
    image.style.aspectRatio = photo.row.width / photo.row.height;
  } else image.onload = () => setRatio({ width: image.naturalWidth, height: image.naturalHeight });
  picture.then(
    (url) => {
      image.src = url;
      if (server.file && image.isConnected) fetchNext();
    },
    (error) => {
      if (image.isConnected) setText($("#unseen"), error.message);
      image.remove();
    },
  );
}

function fetchNext() {
  const { ids, at } = store.view();
  if (ids[at + 1]) store.collection.picture({ id: ids[at + 1] });
}

function drawThings(photo) {
  const { things } = photo;
  $("#boxes").replaceChildren(...things.map((thing) => box(photo, thing)));
  $("#figure").classList.toggle("crowded", things.length > CROWD);
  light([]);

  const hint = things.length ? "Ask more about" : "No objects found.";
  const chips = things.map((thing) => thingButton(photo, thing, "chip"));
  if (chips.length > CROWD) chips.push(moreButton(chips.splice(CROWD - 1)));
  $("#objects").replaceChildren(...(photo.row ? [element("span", { className: "hint", textContent: hint })] : []), ...chips);
}

function moreButton(chips) {
  const button = element("button", { className: "quiet", textContent: `${chips.length} more…` });
  button.onclick = () => {
    button.replaceWith(...chips);
    chips[0].focus();
  };
  return button;
}

export function placeBox(node, [left, top, right, bottom], { width, height }) {
  const insets = [top / height, 1 - right / width, 1 - bottom / height, left / width];
  node.style.inset = insets.map((share) => `${share * 100}%`).join(" ");
}

function box(photo, thing) {
  const { width, height } = photo.row;
  const [left, top, right, bottom] = thing.data.box;
  const node = thingButton(photo, thing, "box");
  placeBox(node, thing.data.box, photo.row);
  // Small boxes lie on top, or they could not be clicked.
  node.style.zIndex = Math.round(1000 * (1 - ((right - left) * (bottom - top)) / (width * height)));
  node.classList.toggle("at-top", top / height < 0.07);
  node.classList.toggle("at-right", left / width > 0.75);
  // The chips under the photo do the same, for keyboards and screen readers.
  return Object.assign(node, { tabIndex: -1, ariaHidden: "true" });
}

function thingButton(photo, thing, className) {
  const name = thingName(photo.things, thing);
  const node = element("button", { className, ariaLabel: `Ask more about ${name}` });
  node.append(element("span", { textContent: name }));
  node.dataset.thing = thing.id;
  node.onclick = () => (isCorrecting() ? focusThing(thing.id) : askAbout(store.get(photo.id), thing.id));
  node.onpointerenter = node.onfocus = () => light([thing.id]);
  node.onpointerleave = node.onblur = () => light([]);
  return colorAsThing(node, photo.things.indexOf(thing));
}
