// The photos' bytes, kept in IndexedDB: each one's original, and a preview that any browser can show.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const opening = indexedDB.open("cgvqg");
opening.onupgradeneeded = () => opening.result.createObjectStore("blobs");
const database = done(opening);
const urls = new Map();

async function write(change) {
  const transaction = (await database).transaction("blobs", "readwrite", { durability: "relaxed" });
  change(transaction.objectStore("blobs"));
  await done(transaction);
}

const read = async (key) => done((await database).transaction("blobs").objectStore("blobs").get(key));

// A copy, since a File may only point to one on disk, which the user can move.
export async function saveOriginal(id, file) {
  const copy = await new Response(file.stream()).blob();
  await write((store) => store.put(copy, `original/${id}`));
}

export const savePreview = (id, blob) => write((store) => store.put(blob, `preview/${id}`));

export async function original(id, name) {
  const blob = await read(`original/${id}`);
  if (!blob) throw new Error(`The browser no longer holds ${name}. Add it again.`);
  return new File([blob], name);
}

export function previewUrl(id) {
  if (!urls.has(id)) urls.set(id, read(`preview/${id}`).then((blob) => (blob ? URL.createObjectURL(blob) : "")));
  return urls.get(id);
}

export async function forget(id) {
  URL.revokeObjectURL((await urls.get(id)) ?? "");
  urls.delete(id);
  await write((store) => ["original", "preview"].forEach((kind) => store.delete(`${kind}/${id}`)));
}
