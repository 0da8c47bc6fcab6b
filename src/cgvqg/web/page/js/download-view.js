// The dialog that sends the curated rows through the server's exporters.

import * as api from "./api.js";
import { isAnswered, kept } from "./curation.js";
import { $, count, element, fromTemplate, setText, toast } from "./dom.js";
import { state } from "./file-collection.js";
import { baseName } from "./names.js";
import { toRow } from "./rows.js";
import * as store from "./store.js";

const dialog = $("#download");
const form = $("form", dialog);
// For people first, then for programs.
const FIRST = ["html", "html-key", "anki", "moodle", "csv", "csv-photos"];

/** The download under way, to cancel it with. */
let preparing = null;

const named = (wanted) => api.server.downloads.find(({ name }) => name === wanted);
const isUsable = (photo, format) => !photo.removed && kept(photo).some((question) => !format.needs_answers || isAnswered(question));
const photosFor = (format) => store.collection.all().filter((photo) => isUsable(photo, format) && (photo.blob || !format.needs_photos));

/** A name that two photos have cannot lead a row to its own. */
function sharedName(format) {
  const photos = api.server.file || format.needs_photos ? [] : photosFor(format);
  return photos.find(({ name, blob }) => blob && photos.some((other) => other.name === name && other.blob && other.blob !== blob))?.name;
}

function chosen() {
  const format = named(form.elements.to.value);
  return sharedName(format) ? named(`${format.name}-photos`) : format;
}

function listFormats() {
  const rank = ({ name }) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  for (const format of api.server.downloads.toSorted((a, b) => rank(a) - rank(b))) {
    const node = fromTemplate("format");
    Object.assign($("input", node), { value: format.name, checked: format.name === FIRST[0] });
    $("b", node).textContent = format.title;
    $("code", node).textContent = format.suffix;
    $("span", node).textContent = format.purpose;
    $("#formats").append(node);
  }
}

export function showDownload(tally) {
  if (!dialog.open) return;
  const [format, { file, max_photos }] = [chosen(), api.server];
  const [questions, photos] = format.needs_answers ? [tally.answers, tally.answerable] : [tally.questions, tally.asked];
  const open = tally.questions - tally.answers;
  const shared = sharedName(named(form.elements.to.value));
  const unseen = file ? 0 : photos - photosFor(format).length;
  const isTooLarge = file && tally.photos > max_photos;
  const holes = format.name === "html" ? " will not be in the key" : "";
  const command = `cgvqg export ${file?.name} --to ${format.name.replace(/-photos$/, "")} -o OUT`;
  const instead = format.name.startsWith("jsonl") ? `Your edits are in ${file?.name}.` : `Run: ${command}`;
  const notes = [
    questions ? `${count(questions, "question")} about ${count(photos, "photo")}.` : "Nothing to save.",
    open && format.needs_answers && `This format needs answers: ${count(open, "question")} without one will be left out.`,
    open && !format.needs_answers && `${count(open, "question")} without an answer${holes}.`,
    tally.failed && `${count(tally.failed, "failed photo")} will be left out.`,
    tally.waiting && `${count(tally.waiting, "photo")} not ready yet.`,
    unseen > 0 && `${count(unseen, "row")} whose photo was not added will be left out.`,
    shared && `Several photos are named ${shared}, so this comes as a zip archive with the photos.`,
    isTooLarge && `That is over the page’s limit of ${max_photos} photos. ${instead}`,
  ];
  setText($("#download-note"), notes.filter(Boolean).join(" "));
  $("#save").disabled = !questions || unseen === photos || Boolean(isTooLarge);
  setText($("#save"), preparing ? "Preparing…" : "Save file");
  $("#cancel").hidden = !preparing;
  form.elements.split.hidden = !format.splits;
}

function fileName(format, photos) {
  const stem = (path) => baseName(path).replace(/\.[^.]*$/, "");
  const more = photos.length > 1 ? `-and-${photos.length - 1}-more` : "";
  const subject = api.server.file ? stem(api.server.file.name) : stem(photos[0].name) + more;
  return `${subject}-${format.title.toLowerCase().replaceAll(" ", "-")}${format.suffix}`;
}

async function uploads(format, photos) {
  const lines = photos.map((photo) => `${JSON.stringify({ ...toRow(photo, { publish: true }), image: photo.name })}\n`);
  const originals = format.needs_photos ? await Promise.all(photos.map(store.collection.source)) : [];
  return { rows: new File(lines, "rows.jsonl"), photo: originals };
}

async function save(signal) {
  const format = chosen();
  const photos = api.server.file ? [] : photosFor(format);
  const split = (format.splits && form.elements.split.value) || null;
  while (state.unsaved() && !signal.aborted) {
    if (api.server.trouble || state.error) throw new Error(api.server.trouble ?? state.error);
    await api.pause(50);
  }
  const file = await api.download({ to: format.name, split, ...(!api.server.file && (await uploads(format, photos))) }, signal);
  signal.throwIfAborted();
  const link = element("a", { href: URL.createObjectURL(file), download: fileName(format, photos) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  dialog.close();
  toast(`Downloaded ${link.download}.`);
}

function cancel() {
  preparing?.abort();
  preparing = null;
  $("#download-error").textContent = "";
  store.changed();
}

$("#open-download").onclick = () => {
  if (!form.elements.to) listFormats();
  dialog.showModal();
  $("input:checked", form).focus();
  store.changed();
};
$("#close-download").onclick = () => dialog.close();
// Another format, or a closed dialog, means that the one under way is no longer wanted.
$("#cancel").onclick = form.onchange = dialog.onclose = cancel;
form.onsubmit = async (event) => {
  event.preventDefault();
  cancel();
  const mine = (preparing = new AbortController());
  await save(mine.signal).catch((error) => mine.signal.aborted || ($("#download-error").textContent = error.message));
  if (preparing === mine) preparing = null;
  store.changed();
};
