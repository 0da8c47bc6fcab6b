// Correcting the scene: rename a thing, remove its box, or draw one.

import { askAbout, followScene } from "./asking.js";
import { $, count, fromTemplate, onEnter, showList, toast } from "./dom.js";
import { same } from "./json.js";
import { colorAsThing, thingName } from "./names.js";
import { light, placeBox } from "./photo-view.js";
import { drawThing, removeThing, renameThing } from "./scene.js";
import * as store from "./store.js";

const MIN_DRAG = 6; // screen pixels; a shorter one is a click

const form = $("#new-thing");
const sides = ["left", "top", "right", "bottom"].map((name) => form.elements[name]);
let correcting = false;
let shownId = null;

export const isCorrecting = () => correcting;

export const focusThing = (id) => $("input", [...$("#things").children].find((node) => node.dataset.thing === id)).select();

export function showScene(photo) {
  if (photo.id !== shownId) resetBox();
  shownId = photo.id;
  const isOpen = correcting && Boolean(photo.row);
  Object.assign($("#correct"), { hidden: !photo.row, ariaExpanded: String(isOpen) });
  $("#photo").classList.toggle("correcting", isOpen);
  $("#scene").hidden = !isOpen;
  $("#objects").hidden = isOpen;
  if (!isOpen) return;
  sides.forEach((side, index) => (side.max = index % 2 ? photo.row.height : photo.row.width));
  const things = photo.things.map((thing) => ({ id: `${photo.id}/${thing.id}`, thing }));
  showList($("#things"), things, ({ thing }) => create(photo.id, thing.id), (node, { thing }) => {
    const name = thingName(photo.things, thing);
    if (node.dataset.label !== thing.data.label) $("input", node).value = node.dataset.label = thing.data.label;
    $("input", node).ariaLabel = `Name of ${name}`;
    $("button", node).ariaLabel = `Remove the box of ${name}`;
    colorAsThing(node, photo.things.indexOf(thing));
  });
}

const tidy = (label) => label.trim().replace(/\s+/g, " ");

function create(photoId, id) {
  const node = fromTemplate("thing");
  const field = $("input", node);
  node.dataset.thing = id;
  field.onchange = () => {
    field.value = tidy(field.value) || node.dataset.label;
    if (field.value !== node.dataset.label) correct(photoId, id, "Renamed", (photo) => renameThing(photo, id, field.value));
  };
  onEnter(field, () => field.blur());
  $("button", node).onclick = (event) => event.detail < 2 && correct(photoId, id, "Removed", (photo) => removeThing(photo, id));
  node.onpointerenter = field.onfocus = () => light([id]);
  node.onpointerleave = field.onblur = () => light([]);
  return node;
}

function correct(photoId, id, done, change) {
  const before = store.get(photoId).questions;
  store.edit(photoId, change);
  const changed = store.get(photoId).questions.filter(({ data, kept }, index) => !same([data, kept], [before[index].data, before[index].kept]));
  toast(`${done}. ${count(changed.length, "question")} changed with it.`);
  followScene(photoId, id);
}

const boxInForm = () => sides.map((side) => side.valueAsNumber);

function showBox() {
  $("#drawn").hidden = boxInForm().some(Number.isNaN);
  if (!$("#drawn").hidden) placeBox($("#drawn"), boxInForm(), store.selected().row);
}

function resetBox() {
  form.reset();
  showBox();
}

$("#figure").onpointerdown = (start) => {
  if (!correcting || start.button !== 0 || !store.selected().row) return;
  const figure = start.currentTarget;
  const { width, height } = store.selected().row;
  const inPixels = ({ clientX, clientY }) => {
    const frame = figure.getBoundingClientRect();
    const within = (share, size) => Math.round(Math.max(0, Math.min(1, share)) * size);
    return [within((clientX - frame.left) / frame.width, width), within((clientY - frame.top) / frame.height, height)];
  };
  const [x0, y0] = inPixels(start);
  let isDrag = false;
  figure.onpointermove = (now) => {
    isDrag ||= now.buttons && Math.hypot(now.clientX - start.clientX, now.clientY - start.clientY) > MIN_DRAG;
    if (!isDrag) return;
    figure.setPointerCapture(now.pointerId);
    const [x, y] = inPixels(now);
    [Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)].forEach((value, index) => (sides[index].value = value));
    showBox();
  };
  figure.onpointerup = figure.onpointercancel = () => {
    figure.onpointermove = figure.onpointerup = figure.onpointercancel = null;
    if (isDrag) form.elements.label.focus();
  };
};

form.oninput = showBox;
form.onsubmit = async (event) => {
  event.preventDefault();
  const [label, box, photoId] = [tidy(form.elements.label.value), boxInForm(), store.selected().id];
  if (!label || !(box[0] < box[2] && box[1] < box[3])) return toast("Drag over the thing in the photo, and name it.", { error: true });
  let id;
  store.edit(photoId, (photo) => (id = drawThing(photo, label, box)));
  resetBox();
  await askAbout(store.get(photoId), id);
  followScene(photoId, id);
};

$("#correct").onclick = () => {
  correcting = !correcting;
  resetBox();
  store.changed();
};
