// The progress of the review, its filter, and the actions on a whole photo.

import { resume } from "./adding.js";
import { server } from "./api.js";
import { erase } from "./browser-collection.js";
import { $, count, figure, setText, toast } from "./dom.js";
import { state } from "./file-collection.js";
import { baseName } from "./names.js";
import * as store from "./store.js";

export function showReview(tally, { ids, at }, photo) {
  const { photos, waiting, questions, reviewed, failed } = tally;
  const progress = waiting ? `Asking… ${photos - waiting} of ${photos} done` : photos && `${count(photos, "photo")} · ${count(questions, "question")}`;
  setText($("#progress"), progress || "");
  $("#failed").hidden = !failed;
  setText($("#failed"), `${figure(failed ?? 0)} failed`);
  if (server.file) setText($("#saved"), savedText());
  setText($("#reviewed"), `${figure(reviewed ?? 0)} of ${figure(photos)} reviewed`);
  Object.assign($("#share"), { max: photos || 1, value: reviewed ?? 0 });
  if (!$("#filter").ariaBusy) $("#filter").value = store.filter;
  if (document.activeElement !== $("#place")) Object.assign($("#place"), { max: ids.length, value: ids.length && at + 1 });
  setText($("#places"), `of ${figure(ids.length)}`);
  $("#undo").disabled = !store.canUndo();
  $("#accept").disabled = !photo?.row;
  if (!photo) return;
  Object.assign($("#done"), { checked: Boolean(photo.done), disabled: !photo.row });
  setText($("#remove"), photo.removed ? "Restore" : "Remove");
}

function savedText() {
  if (state.unsaved()) return "Saving…";
  return `Saved ${state.isWritten ? "to" : "beside"} ${baseName(server.file.name)}`;
}

export function go(by) {
  if (store.step(by)) resume();
}

export function accept() {
  const photo = store.selected();
  if (!photo || (!photo.row && !photo.error)) return;
  if (photo.row) store.edit(photo.id, (now) => (now.done = true));
  if (!store.step(1)) toast("That was the last photo in this list.");
  resume();
}

export function undo() {
  store.undo();
  resume();
}

async function setFilter(name) {
  $("#filter").ariaBusy = "true";
  await store.setFilter(name, name === "all" ? store.selected()?.id : null).catch((error) => toast(error.message, { error: true }));
  $("#filter").ariaBusy = null;
  store.changed();
}

$("#filter").onchange = (event) => setFilter(event.target.value);
$("#failed").onclick = () => setFilter("failed");
$("#place").onchange = (event) => {
  store.goTo(Math.round(event.target.valueAsNumber || 1) - 1);
  event.target.blur();
};
$("#back").onclick = () => go(-1);
$("#next").onclick = () => go(1);
$("#undo").onclick = undo;
// The second click of a double click would reach the next photo.
$("#accept").onclick = (event) => event.detail < 2 && accept();
$("#done").onchange = (event) => store.edit(store.selected().id, (photo) => (photo.done = event.target.checked));

$("#remove").onclick = (event) => {
  if (event.detail > 1) return;
  const [{ at }, { id, name, removed }] = [store.view(), store.selected()];
  store.edit(id, (photo) => (photo.removed = !removed));
  if (removed) return;
  store.goTo(at);
  toast(`Removed ${baseName(name)}.`, { action: ["Undo", () => restore(id)] });
};

function restore(id) {
  store.edit(id, (photo) => (photo.removed = false));
  store.select(id);
  toast("Restored.");
  resume();
}

$("#clear").onclick = () => {
  if (!confirm("Remove every photo and question from this page? This cannot be undone.")) return;
  for (const { id } of store.collection.all()) erase(id);
  queueMicrotask(() => $("#welcome .pick").focus());
};
