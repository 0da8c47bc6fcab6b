// Photos that were added to the page. localStorage writes at once, so not even a reload in mid-word loses anything.
//
// Beside what rows.js says, a photo has `error`, `isFinal` (trying again cannot help), `digest`, and `blob`: the key
// of its bytes, once it has a preview. A row that came without its photo has no `blob`.

import * as blobs from "./blobs.js";
import { addTally, hasFailed, isAnswered, kept, leastConfidence } from "./curation.js";
import { toast } from "./dom.js";
import { parse } from "./json.js";
import { upgraded } from "./rows.js";

const PREFIX = "cgvqg-photo/";
const FILTERS = {
  all: () => true,
  unreviewed: (photo) => !photo.done,
  unanswered: (photo) => !kept(photo).every(isAnswered),
  unsure: (photo) => leastConfidence(photo) < 1,
  failed: hasFailed,
};

const photos = new Map();
let listener;
let serial = 0;

/** Ids sort in the order of their making. */
export const newId = () => `${Date.now()}-${String(serial++).padStart(6, "0")}-${Math.random().toString(36).slice(2, 6)}`;

export const get = (id) => photos.get(id);

export const has = (id) => photos.has(id);

export const all = () => [...photos.keys()].sort().map(get);

export const tally = () => all().reduce((sum, photo) => addTally(sum, photo), { photos: 0 });

export function list(filter) {
  const found = all().filter((photo) => (filter === "removed" ? photo.removed : !photo.removed && FILTERS[filter](photo)));
  return (filter === "unsure" ? found.sort((a, b) => leastConfidence(a) - leastConfidence(b)) : found).map(({ id }) => id);
}

export function put(photo) {
  photos.set(photo.id, photo);
  try {
    localStorage.setItem(PREFIX + photo.id, JSON.stringify(photo));
  } catch {
    toast("The browser’s storage is full, so edits are not being saved. Download your work now.", { error: true });
  }
  listener({ relist: true });
}

export function erase(id) {
  const { blob = id } = photos.get(id) ?? {};
  photos.delete(id);
  localStorage.removeItem(PREFIX + id);
  if (!all().some((photo) => photo.blob === blob)) blobs.forget(blob);
  listener({ relist: true });
}

export const source = ({ id, blob = id, name }) => blobs.original(blob, name);

export const picture = ({ blob }) => (blob ? blobs.previewUrl(blob) : null);

export const want = () => {};

export const place = () => all().find((photo) => !photo.done)?.id;

function load(key) {
  if (!key?.startsWith(PREFIX)) return;
  const [id, saved] = [key.slice(PREFIX.length), parse(localStorage.getItem(key))];
  if (!saved) photos.delete(id);
  else photos.set(id, saved.things ? saved : upgraded({ ...saved, ...(saved.hasPreview && { blob: id }) }));
}

export function start(onChange) {
  listener = onChange;
  Object.keys(localStorage).forEach(load);
  // Their undo has gone with the last visit.
  for (const photo of all()) if (photo.removed) erase(photo.id);
  // Follow other tabs, whose edits this one would otherwise write over.
  addEventListener("storage", (event) => {
    load(event.key);
    listener({ relist: true });
  });
}
