// The photos in view, the one in hand, and edits with their undo. The collection is the browser's or the server's file.

import { server } from "./api.js";
import * as inBrowser from "./browser-collection.js";
import { settleSwitches } from "./curation.js";
import { toast } from "./dom.js";
import * as inFile from "./file-collection.js";
import { copy, merge, parse, same } from "./json.js";

export const SCREENFUL = 40;
const AHEAD = 5;
const MAX_UNDO = 200;

export let collection = inBrowser;
export let filter = "all";

// A photo stays in the list when an edit ends its match with the filter, so that going back finds it.
let listed = [];
let selectedId = null;
let listener = () => {};
let listing = 0;
const history = [];

const placeKey = () => `cgvqg-place/${server.file?.key ?? ""}`;

export const get = (id) => collection.get(id);

export const changed = () => listener();

export const ids = () => listed.filter((id) => collection.has(id) && (filter === "removed" || !get(id)?.removed));

/** The ids in the list, the place of the one in hand, and where its screenful starts. */
export function view() {
  const all = ids();
  const at = Math.max(0, all.indexOf(selectedId));
  return { ids: all, at, first: at - (at % SCREENFUL) };
}

export function selected() {
  const { ids, at } = view();
  return get(ids[at]);
}

export function fetchView() {
  const { ids, first } = view();
  collection.want(ids.slice(Math.max(0, first - AHEAD), first + SCREENFUL + AHEAD));
}

export function select(id) {
  selectedId = id;
  for (const storage of [sessionStorage, localStorage]) storage.setItem(placeKey(), JSON.stringify({ id, filter }));
  changed();
}

/** Go to the photo at this place in the list, or the nearest. Returns whether that is another. */
export function goTo(place) {
  const { ids, at } = view();
  const nearest = Math.max(0, Math.min(ids.length - 1, place));
  if (ids.length) select(ids[nearest]);
  return nearest !== at;
}

export const step = (by) => goTo(view().at + by);

export async function setFilter(name, id = null) {
  const mine = ++listing;
  const found = await collection.list(name);
  if (mine !== listing) return;
  [filter, listed] = [name, found];
  select(found.includes(id) ? id : found[0]);
}

async function relist() {
  const mine = listing;
  const found = await collection.list(filter);
  if (mine !== listing) return;
  listed = [...new Set([...listed, ...found])];
  changed();
}

function apply(id, change) {
  const before = get(id);
  if (!before) return null;
  const after = copy(before);
  change(after);
  settleSwitches(after);
  if (same(before, after)) return null;
  collection.put(after);
  return { id, before, after };
}

/** A change that follows from the user's last one, such as an answer to new words, and is undone with it. */
export function update(id, change) {
  const made = apply(id, change);
  const last = history.findLast((each) => each.id === id);
  if (made && last) last.after = merge(made.before, made.after, last.after);
}

/** A change by the user. Successive ones in one `field` are undone together. */
export function edit(id, change, field = null) {
  const [made, last] = [apply(id, change), history.at(-1)];
  if (!made) return;
  if (field && last?.id === id && last.field === field) last.after = merge(made.before, made.after, last.after);
  else history.push({ ...made, field });
  if (history.length > MAX_UNDO) history.shift();
}

export const canUndo = () => history.length > 0;

export function undo() {
  const last = history.pop();
  if (!last) return toast("Nothing to undo.");
  const now = get(last.id);
  if (!now) return undo();
  collection.put(merge(last.after, last.before, now));
  if (listed.includes(last.id)) select(last.id);
  else setFilter("all", last.id);
  toast("Undone.");
}

export async function start(onChange) {
  collection = server.file ? inFile : inBrowser;
  let due = false;
  await collection.start((change) => {
    if (change?.relist && !due) {
      due = true;
      queueMicrotask(() => relist((due = false)).catch(() => {}));
    }
    changed();
  });
  const place = parse(sessionStorage.getItem(placeKey()) ?? localStorage.getItem(placeKey()));
  await setFilter(place?.filter ?? "all", place?.id ?? (await collection.place()));
  if (!listed.length && filter !== "all") await setFilter("all", place.id);
  listener = onChange;
  changed();
}
