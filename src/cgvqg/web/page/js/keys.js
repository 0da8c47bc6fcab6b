// Single keys for a review. They rest while a field or a dialog has the keyboard.

import { $ } from "./dom.js";
import { accept, go, undo } from "./review-view.js";

const questions = () => [...document.querySelectorAll(".question")];
const current = () => $(".question:focus-within");

function move(by) {
  const next = questions().at((questions().indexOf(current()) + (current() ? by : Math.min(by, 0))) % questions().length);
  if (next) $(".keep", next).focus();
}

const edit = (field) => $(field, current() ?? document)?.focus();

const leave = (field) => (current() ? $(".keep", current()).focus() : field.blur());

const KEYS = {
  a: accept,
  n: () => go(1),
  b: () => go(-1),
  arrowright: () => go(1),
  arrowleft: () => go(-1),
  j: () => move(1),
  k: () => move(-1),
  x: () => $(".question:focus-within .keep")?.click(),
  e: () => edit(".text"),
  r: () => edit(".answer"),
  w: () => $("#add-question input").focus(),
  u: undo,
  "?": () => $("#keys").showModal(),
};
const REPEATING = ["arrowright", "arrowleft", "n", "b", "j", "k"];

addEventListener("keydown", (event) => {
  if ($("dialog[open]") || event.defaultPrevented || event.isComposing || event.altKey) return;
  const key = event.key?.toLowerCase();
  if (key?.startsWith("arrow") && event.target.matches?.("select")) return;
  if (event.target.matches?.("textarea, input:not([type=checkbox])")) {
    if (key === "escape") leave(event.target);
    return;
  }
  let action = /^[1-9]$/.test(key) ? () => questions()[key - 1]?.querySelector(".keep").click() : KEYS[key];
  if (event.ctrlKey || event.metaKey) action = key === "z" && !event.shiftKey && undo;
  if (!action || ($("#review").hidden && action !== undo) || (event.repeat && !REPEATING.includes(key))) return;
  event.preventDefault();
  action();
});

$("#open-keys").onclick = KEYS["?"];
