// The rows of the server's results file. Those in view are fetched, and each edit is sent as it is made.
//
// The server refuses an edit of a row that another tab has changed, and it is then merged with that change and sent
// again. Until the server has an edit, localStorage keeps it too.

import { file, pause, server } from "./api.js";
import { addTally } from "./curation.js";
import { toast } from "./dom.js";
import { merge, parse } from "./json.js";
import { fromRow, toRow } from "./rows.js";

const POLL_MS = 2000;
const MAX_PICTURES = 200;

/** For each id: the `photo` as it is here, and as its `base` was on the server at `version`. */
const entries = new Map();
const [gone, saving, loading] = [new Set(), new Set(), new Set()];
const pictures = new Map();
let wanted = [];
let status = { tally: { photos: 0 } };
let listener;

/** Why edits are not being saved, or wait beside the file. */
export const state = { error: null, delay: null, isWritten: true, unsaved: () => saving.size };

const TAB = Math.random().toString(36).slice(2);
const outboxes = () => `cgvqg-unsaved/${server.file.key}/`;
const outbox = () => `${outboxes()}${TAB}/`;
const photoOf = (id, row) => ({ id, name: row.image ?? "(no name)", ...fromRow(row) });

export const get = (id) => entries.get(id)?.photo;

export const has = (id) => !gone.has(id);

export const all = () => [...entries.values()].map(({ photo }) => photo);

export const { ids: list, place } = file;

export const source = ({ id }) => id;

export function tally() {
  const sum = { ...status.tally };
  for (const { base, photo } of entries.values()) if (base !== photo) addTally(addTally(sum, base, -1), photo);
  return sum;
}

export function put(photo) {
  const entry = entries.get(photo.id);
  entry.photo = photo;
  try {
    localStorage.setItem(outbox() + photo.id, JSON.stringify(entry));
  } catch {} // the server is about to have it, and leaving before then brings a warning
  save(photo.id, entry);
  listener();
}

async function save(id, entry) {
  if (saving.has(id)) return;
  saving.add(id);
  while (entry.photo !== entry.base) {
    const sent = entry.photo;
    try {
      const { saved, now, ...rest } = await file.save(id, entry.version, toRow(sent));
      if (saved) Object.assign(entry, { base: sent, version: now.version });
      else if (now) receive(id, now);
      else {
        entry.base = entry.photo;
        gone.add(id);
        toast(`The file no longer has the row of ${sent.name}, so that edit was not saved.`, { error: true });
      }
      report(rest);
    } catch (error) {
      state.error = `Edits are not being saved: ${error.message}`;
      listener();
      await pause(POLL_MS);
    }
  }
  localStorage.removeItem(outbox() + id);
  saving.delete(id);
  listener();
}

function receive(id, { version, row }) {
  const [entry, theirs] = [entries.get(id), photoOf(id, row)];
  gone.delete(id);
  if (!entry) entries.set(id, { version, base: theirs, photo: theirs });
  else if (entry.version !== version || entry.base.name !== theirs.name) {
    Object.assign(entry, { version, base: theirs, photo: merge(entry.base, entry.photo, theirs) });
  }
}

function report(now) {
  const relist = status.generation !== undefined && now.generation !== status.generation;
  status = now;
  Object.assign(state, { error: null, delay: now.delay, isWritten: now.isWritten });
  listener({ relist });
}

async function fetchRows(ids) {
  const versions = ids.map((id) => entries.get(id)?.version);
  try {
    const { rows, ...rest } = await file.rows(ids);
    ids.forEach((id, index) => {
      // A save that has overtaken this reply knows better.
      if (saving.has(id) || entries.get(id)?.version !== versions[index]) return;
      if (rows[id]) receive(id, rows[id]);
      else gone.add(id);
    });
    report(rest);
  } catch (error) {
    state.error = error.message;
    listener();
  }
}

/** These rows are in view, or nearly. */
export async function want(ids) {
  wanted = ids;
  const missing = ids.filter((id) => !entries.has(id) && !loading.has(id));
  if (!missing.length || state.error) return;
  for (const id of missing) loading.add(id);
  await fetchRows(missing);
  for (const id of missing) loading.delete(id);
}

/** The address of a photo's preview. It is rejected with the cause if the server cannot read the photo. */
export function picture({ id }, small = false) {
  const key = `${id}/${small}`;
  const url = pictures.get(key) ?? file.picture(id, small).then(URL.createObjectURL);
  pictures.delete(key);
  pictures.set(key, url);
  url.catch(() => pictures.delete(key));
  if (pictures.size > MAX_PICTURES) {
    const [oldest, stale] = pictures.entries().next().value;
    pictures.delete(oldest);
    stale.then(URL.revokeObjectURL, () => {});
  }
  return url;
}

export async function start(onChange) {
  listener = onChange;
  await fetchRows([]);
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(outboxes()))) {
    const left = parse(localStorage.getItem(key)); // by a tab that was closed while the server was away
    if (!left) continue;
    if (!entries.has(left.photo.id)) entries.set(left.photo.id, { ...left, photo: left.base });
    put(merge(left.base, left.photo, get(left.photo.id)));
    localStorage.removeItem(key);
  }
  addEventListener("beforeunload", (event) => saving.size > 0 && event.preventDefault());
  poll();
}

async function poll() {
  for (;;) {
    await pause(POLL_MS);
    if (!document.hidden) await fetchRows(wanted);
  }
}
