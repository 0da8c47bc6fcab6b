// New photos and rows in the browser's collection: each photo is stored, previewed and then asked about.

import * as api from "./api.js";
import * as blobs from "./blobs.js";
import * as photos from "./browser-collection.js";
import { count, toast } from "./dom.js";
import { fromRow, toRow } from "./rows.js";
import * as settings from "./settings.js";
import * as store from "./store.js";

const PHOTOS_AT_ONCE = 2;

const [saving, previewing] = [new Set(), new Set()];
export const running = new Set();

const present = () => photos.all().filter(({ removed }) => !removed);
const digestOf = (photo) => photo.digest ?? photo.row?.digest;
const hasSuffix = (pattern) => (file) => pattern.test(file.name);
const [isZip, isRows] = [hasSuffix(/\.zip$/i), hasSuffix(/\.(jsonl|ndjson|json)$/i)];
const failed = (error) => void toast(error.message, { error: true });

/** Photos, JSON Lines files, and the page's own zip archives. A file's name may be a path. */
export async function addFiles(given) {
  const unpacked = await Promise.all(given.map((file) => (isZip(file) ? api.unzip(file).catch(failed) : file)));
  const files = unpacked.flat().filter(Boolean);
  const ids = [];
  for (const file of files.filter(isRows)) {
    const rows = await api.readRows(file).catch(failed);
    if (!rows) return; // or its photos would be asked about afresh
    ids.push(...addRows(rows));
  }
  const fitting = withinRoom(files.filter((file) => !isRows(file)), present().filter(({ row, blob }) => row && !blob).length);
  const added = fitting.map((file) => [add({ name: file.name || "photo" }), file]);
  for (const [id] of added) saving.add(id);
  const first = ids[0] ?? added[0]?.[0];
  if (first) await store.setFilter("all", first);
  await Promise.all(added.map(([id, file]) => save(id, file)));
}

function withinRoom(items, extra = 0) {
  const room = Math.max(0, api.server.max_photos - present().length + extra);
  if (items.length > room) {
    toast(`The page holds ${api.server.max_photos} photos, so ${items.length - room} were left out.`, { error: true });
  }
  return items.slice(0, room);
}

function add(fields) {
  const id = photos.newId();
  photos.put({ id, row: null, things: [], questions: [], ...fields });
  return id;
}

function addRows(rows) {
  const earlier = present();
  const twinOf = ({ digest, image }) =>
    earlier.find((photo) => (digest ? digestOf(photo) === digest : photo.row?.image === image && !photo.blob));
  const isHere = (row) => JSON.stringify(twinOf(row)?.row ? toRow(twinOf(row)).questions : null) === JSON.stringify(row.questions);
  const fresh = rows.filter((row) => !isHere(row));
  if (fresh.length < rows.length) toast(`${count(rows.length - fresh.length, "row")} already added.`);
  return withinRoom(fresh).map((row) => {
    const photo = { name: row.image ?? "(no name)", ...fromRow(row), blob: twinOf(row)?.blob };
    for (const question of photo.questions) question.tried = true;
    return add(photo);
  });
}

async function save(id, file) {
  try {
    const limit = api.server.max_upload_mb;
    if (file.size > limit * 2 ** 20) throw new Error(`${file.name} is over the limit of ${limit} MB.`);
    await blobs.saveOriginal(id, file);
  } catch (error) {
    fail(id, error?.message || "The browser could not store it.", true);
  }
  saving.delete(id);
  if (!photos.has(id)) blobs.forget(id);
  resume();
}

addEventListener("beforeunload", (event) => saving.size > 0 && event.preventDefault());

const fail = (id, error, isFinal) => store.update(id, (photo) => photo.row ?? Object.assign(photo, { error, isFinal }));

/** Start on the photos that wait, the one in view first. */
export function resume() {
  if (api.server.file) return;
  for (const photo of [store.selected(), ...present()]) {
    if (!photo || photo.row || photo.error || saving.has(photo.id)) continue;
    // Previews have a line of their own, so that photos show long before slow answers reach them.
    const [line, step] = photo.blob ? [running, askFirst] : [previewing, identify];
    if (line.size < PHOTOS_AT_ONCE && !line.has(photo.id)) take(line, step, photo);
  }
}

export function retry(id) {
  store.update(id, (photo) => (photo.error = null));
  resume();
}

async function take(line, step, photo) {
  line.add(photo.id);
  store.changed();
  try {
    await step(photo, await photos.source(photo));
  } catch (error) {
    fail(photo.id, error.message, error.status === 413 || (step === identify && error.status === 422));
  }
  line.delete(photo.id);
  if (!photos.all().some(({ id, blob }) => [id, blob].includes(photo.id))) blobs.forget(photo.id);
  store.changed();
  resume();
}

/** A photo is that of rows which wait for it, or one that is here already, or new. */
async function identify({ id, name }, file) {
  const { picture, digest, size } = await api.preview(file);
  await blobs.savePreview(id, picture);
  if (!photos.has(id) || photos.get(id).blob) return;
  const owners = rowsWaitingFor(photos.get(id), digest, size);
  const twin = present().find((photo) => photo.blob && digestOf(photo) === digest);
  for (const owner of owners.length || twin ? owners : [{ id }]) {
    store.update(owner.id, (photo) => Object.assign(photo, { blob: id, digest }));
  }
  if (!owners.length && !twin) return;
  if (store.selected()?.id === id) store.select((owners[0] ?? twin).id);
  photos.erase(id);
  if (!owners.length) toast(`${name} is already added${twin.name === name ? "" : `, as ${twin.name}`}.`);
}

/** How many names two paths share at their ends. */
function sharedEnding(a, b) {
  const [these, those] = [a, b].map((path) => path.normalize().split(/[\\/]/).reverse());
  const first = these.findIndex((part, index) => part !== those[index]);
  return first < 0 ? these.length : first;
}

/** By digest. Rows of release 0.1.0 have none, and go by name and size where those leave no doubt. */
function rowsWaitingFor(photo, digest, size) {
  const waiting = present().filter(({ row, blob }) => row && !blob);
  const exact = waiting.filter(({ row }) => row.digest === digest);
  if (exact.length) return exact;
  const alike = waiting.filter(({ row }) => !row.digest && `${row.width}x${row.height}` === size);
  const best = Math.max(1, ...alike.map(({ name }) => sharedEnding(name, photo.name)));
  const named = alike.filter(({ name }) => sharedEnding(name, photo.name) === best);
  if (!named.length) return [];
  const rivals = present().filter((other) => !other.row && other.id !== photo.id).map(({ name }) => sharedEnding(name, named[0].name));
  if (rivals.some((shared) => shared > best)) return [];
  if (named.every(({ name }) => name === named[0].name) && !rivals.includes(best)) return named;
  throw new Error(`Several photos or rows are named ${photo.name}. Remove these, and drop the folder that holds them all.`);
}

async function askFirst({ id }, file) {
  const options = { level: settings.level(), answers: settings.answersOn() || "facts" };
  const row = await api.ask(file, options).catch((error) => {
    if (options.answers !== true || ![424, 502].includes(error.status)) throw error;
    settings.noteFailure(error);
    toast(`Going on without the language model: ${error.message}`, { error: true });
    return api.ask(file, { ...options, answers: "facts" });
  });
  const asked = fromRow(row);
  for (const question of asked.questions) question.tried = options.answers === true;
  store.update(id, (photo) => photo.row ?? Object.assign(photo, asked));
}
