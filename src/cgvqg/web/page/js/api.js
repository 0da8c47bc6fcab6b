// Calls to the server. While it is away they wait for it. A failure becomes an Error whose message is fit to show.

import { parse } from "./json.js";

const AWAY = "The server does not answer. Is “cgvqg serve” still running?";
const NO_TOKEN = "Open the whole address that “cgvqg serve” printed, with its token.";
const OTHER_FILE = "The server no longer has this file open. Start it with the file again, or reload the page.";
const RETRY_MS = 1000;

/** What the server can do, filled by connect(), and in `trouble` why it cannot be used now. */
export const server = { trouble: null, onTrouble: () => {} };

function takeToken() {
  if (!location.hash.startsWith("#token=")) return false;
  localStorage.setItem("cgvqg-token", location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && !server.model && location.reload());

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const failure = (message, status, isTrouble = false) => Object.assign(new Error(message), { status, isTrouble });

/** One attempt. */
async function request(path, options = {}, read = async (response) => parse(await response.text())) {
  const token = localStorage.getItem("cgvqg-token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const lost = () => Promise.reject(failure(AWAY, 0, true));
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(lost);
  if (response.ok) return read(response).catch(lost);
  if (response.status === 401) throw failure(NO_TOKEN, 401, true);
  if (response.status === 404) throw failure(OTHER_FILE, 404, true);
  const wait = response.status === 503 && Number(response.headers.get("Retry-After"));
  if (wait) return pause(wait * 1000).then(() => request(path, options, read));
  const problem = await response.json().catch(() => ({}));
  throw failure(problem.detail ?? `The server failed (${response.status}).`, response.status);
}

/** An upload that breaks off time and again, though the server is there, is given up. */
async function call(path, options, read) {
  for (let attempts = 1; ; attempts++) {
    try {
      return await request(path, options, read);
    } catch (error) {
      if (!error.isTrouble) throw error;
      if (attempts === 4) throw failure("The request breaks off each time.", 0);
      await (returning ??= serverBack().finally(() => (returning = null)));
    }
  }
}

let returning = null;

async function serverBack() {
  do {
    const trouble = await request("info").then(
      ({ file }) => (server.file && file?.key !== server.file.key ? OTHER_FILE : null),
      (error) => error.message,
    );
    if (trouble !== server.trouble) server.onTrouble((server.trouble = trouble));
    if (server.trouble) await pause(RETRY_MS);
  } while (server.trouble);
}

function form(fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) body.append(name, value);
  }
  return { method: "POST", body };
}

const json = (value) => ({ method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) });
const blob = (response) => response.blob();
const inFile = (path) => `page/files/${server.file.key}/${path}`;

/** A `source` is a photo's File, or the id of a row of the server's file. */
const about = (source, route, fields) =>
  source instanceof Blob ? call(route, form({ image: source, ...fields })) : call(inFile(`rows/${source}/${route}`), form(fields));

export const connect = async () => Object.assign(server, await request("info"));

export const ask = (source, options) => about(source, "ask", options);

export const answer = (source, question) => about(source, "answer", { question });

export const categorize = async (question) => (await call("categorize", json({ question }))).category;

export const preview = (image) =>
  call("preview", form({ image }), async (response) => ({
    picture: await response.blob(),
    digest: response.headers.get("X-Photo-Digest"),
    size: response.headers.get("X-Photo-Size"),
  }));

export const readRows = (file) => call("page/rows", form({ file }));

export const unzip = (file) =>
  call("page/unzip", form({ file }), async (response) =>
    [...(await response.formData())].map(([name, member]) => new File([member], decodeURIComponent(name))),
  );

/** This one does not wait for the server, since the user is waiting for it. */
export const download = (fields, signal) => request(server.file ? inFile("export") : "export", { ...form(fields), signal }, blob);

export const file = {
  ids: (show) => call(inFile(`ids?show=${show}`)),
  place: () => call(inFile("place")),
  rows: (ids) => call(inFile(`rows?${new URLSearchParams(ids.map((id) => ["id", id]))}`)),
  save: (id, version, row) => call(inFile(`rows/${id}`), json({ version, row })),
  picture: (id, small) => call(inFile(`rows/${id}/photo?small=${small}`), {}, blob),
};
