// Everything that waits for the server: new photos, more questions, and answers to edited ones.

import * as api from "./api.js";
import * as blobs from "./blobs.js";
import { editable, isSwitchedOff, unseen } from "./curation.js";
import { count, toast } from "./dom.js";
import * as store from "./store.js";

const PHOTOS_AT_ONCE = 2;
const MORE = 3;

const saving = new Set();
const previewing = new Set();
export const running = new Set();
/** For a photo's id, what more is being asked: {about} or {category}. */
export const askingMore = new Map();
/** Ids of questions whose answer is on its way. */
export const answering = new Set();

let answererFailed = false;
export const answersOn = () => api.server.can_answer && store.wantsAnswers() && !answererFailed;

export function switchAnswers(on) {
  answererFailed = false;
  store.setWantsAnswers(on);
}

export async function addPhotos(files) {
  const room = api.server.max_photos - store.all().length;
  if (files.length > room) {
    toast(`The page holds ${api.server.max_photos} photos, so ${files.length - room} were left out.`, { error: true });
  }
  const added = files.slice(0, room).map((file) => [store.add(file.name || "photo"), file]);
  for (const [id] of added) saving.add(id);
  if (added.length) store.select(added[0][0]);
  await Promise.all(added.map(([id, file]) => save(id, file)));
}

async function save(id, file) {
  try {
    const limit = api.server.max_upload_mb;
    if (file.size > limit * 2 ** 20) throw new Error(`${file.name} is over the limit of ${limit} MB.`);
    await blobs.saveOriginal(id, file);
  } catch (error) {
    store.update(id, (photo) => (photo.error = error?.message || "The browser could not store it."));
  }
  saving.delete(id);
  if (!store.get(id)) blobs.forget(id);
  resume();
}

addEventListener("beforeunload", (event) => saving.size > 0 && event.preventDefault());

/** Start on the photos that wait, the one in view first. */
export function resume() {
  for (const photo of [store.selected(), ...store.all()]) {
    if (!photo || photo.row || photo.error || saving.has(photo.id)) continue;
    // Previews have a line of their own, so that photos show long before slow answers reach them.
    const [line, step] = photo.hasPreview ? [running, askFirst] : [previewing, makePreview];
    if (line.size < PHOTOS_AT_ONCE && !line.has(photo.id)) take(line, step, photo);
  }
}

export function retry(id) {
  store.update(id, (photo) => Object.assign(photo, { error: null, cutOff: false }));
  resume();
}

async function makePreview(id, file) {
  await blobs.savePreview(id, await api.preview(file));
  store.update(id, (photo) => (photo.hasPreview = true));
}

async function askFirst(id, file) {
  const { questions, ...row } = await ask(file, {});
  store.update(id, (photo) => photo.row ?? Object.assign(photo, { row, questions: questions.map(editable) }));
}

async function take(line, step, { id, name }) {
  line.add(id);
  store.changed();
  try {
    await step(id, await blobs.original({ id, name }));
  } catch (error) {
    store.update(id, (photo) => photo.row ?? Object.assign(photo, { error: error.message, cutOff: error.status === 0 }));
  }
  line.delete(id);
  if (!store.get(id)) blobs.forget(id);
  store.changed();
  resume();
}

async function ask(file, options) {
  const answers = answersOn();
  try {
    return await api.ask(file, { ...options, answers });
  } catch (error) {
    if (!answers || ![424, 502].includes(error.status)) throw error;
    if (error.status === 502) answererFailed = true; // 424 is about this photo alone
    toast(`Going on without answers: ${error.message}`, { error: true });
    return api.ask(file, { ...options, answers: false });
  }
}

async function askMore(photo, topic, options, most, nothing) {
  if (askingMore.has(photo.id)) return toast("One moment: still asking about this photo.");
  askingMore.set(photo.id, topic);
  store.changed();
  try {
    const file = await blobs.original(photo);
    // The user asked for this, so a question that the answerer cannot do is better than none.
    let reply = answersOn() && (await ask(file, options).catch(() => null));
    if (!reply || !unseen(photo, reply).length) reply = await api.ask(file, { ...options, answers: false });
    store.update(photo.id, (now) => {
      const fresh = unseen(now, reply).filter(({ category }) => category === topic.category || !isSwitchedOff(now, category));
      now.questions.push(...fresh.slice(0, most).map(editable));
      toast(fresh.length ? `Added ${count(Math.min(fresh.length, most), "question")}.` : nothing);
    });
  } catch (error) {
    toast(error.message, { error: true });
  }
  askingMore.delete(photo.id);
  store.changed();
}

export function askAbout(photo, about) {
  // The best ones come again, so ask for as many more.
  const n = Math.min(photo.questions.filter(({ objects }) => objects.includes(about)).length + MORE, 50);
  return askMore(photo, { about }, { about, n }, MORE, `No more good questions about the ${photo.row.objects[about].label}.`);
}

export function switchCategory(photo, category, on) {
  if (on && !isSwitchedOff(photo, category)) {
    return askMore(photo, { category }, { category, n: 2 }, 1, "No good question of that kind for this photo.");
  }
  store.update(photo.id, ({ questions }) => {
    for (const question of questions) if (question.category === category) question.hidden = !on;
  });
}

export function updateQuestion(photoId, id, change) {
  store.update(photoId, (photo) => {
    const question = photo.questions.find((each) => each.id === id);
    if (question) change(question);
    photo.edited = true;
  });
}

export async function addQuestion(photo, text) {
  const question = editable({ text, category: "other", score: 1, objects: [], answer: null });
  store.update(photo.id, (now) => now.questions.push(question));
  await reconsider(photo.id, question.id);
}

/** New words may be of another kind, and have another answer. What the user chose or typed stays. */
export async function reconsider(photoId, id) {
  const photo = store.get(photoId);
  const { text, ownAnswer } = photo?.questions.find((each) => each.id === id) ?? {};
  if (!text?.trim()) return;
  const ifUnchanged = (change) => updateQuestion(photoId, id, (now) => now.text === text && change(now));
  const wantsAnswer = answersOn() && !ownAnswer;
  if (wantsAnswer) answering.add(id);
  try {
    const category = (await api.categorize(text)) ?? "other";
    ifUnchanged((now) => now.ownCategory || (now.category = category));
    if (wantsAnswer) {
      const answer = await api.answer(await blobs.original(photo), text);
      ifUnchanged((now) => now.ownAnswer || Object.assign(now, { answer, answeredText: text }));
    }
  } catch (error) {
    toast(error.message, { error: true });
  }
  answering.delete(id);
  store.changed();
}
