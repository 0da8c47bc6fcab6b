// What the server adds to a photo that has its row: more questions, and categories and answers after edits.

import * as api from "./api.js";
import { isAnswered, isRepeat, isSwitchedOff, kept, setAnswer } from "./curation.js";
import { count, toast } from "./dom.js";
import { same } from "./json.js";
import { addQuestion } from "./rows.js";
import * as settings from "./settings.js";
import * as store from "./store.js";
import { gist } from "./words.js";

const MORE = 3;
const CANDIDATES = 20;
const QUESTIONS_AT_ONCE = 32;

/** For a photo's id, what more is being asked: {about}, {category} or {}. */
export const askingMore = new Map();
/** The photo and the questions whose answers are on their way. */
export let answering = null;
let categorizing = false;

const failed = (error) => toast(error.message, { error: true });

function asObject({ label, score, box }, { width, height }) {
  return { label, score, box: box.map((pixel, side) => Math.max(0, Math.min(pixel, side % 2 ? height : width))) };
}

/** The model's questions on the photo as corrected, and the things that their indexes point to. */
async function candidates(photo, { about, ...options }) {
  // Without need, the detector's own objects are better: it also knows those that it half saw.
  const givesObjects = about || photo.corrected || (api.server.file && photo.things.length);
  const reply = await api.ask(await store.collection.source(photo), {
    ...options,
    n: Math.min(CANDIDATES + photo.questions.length, 100),
    answers: "facts",
    about: about && photo.things.findIndex(({ id }) => id === about),
    objects: givesObjects ? JSON.stringify(photo.things.map(({ data }) => asObject(data, photo.row))) : null,
  });
  const alike = ({ label, box }) => photo.things.find(({ data }) => same([label, box], [data.label, data.box]));
  const things = givesObjects ? photo.things : reply.objects.map(alike);
  return { things, questions: reply.questions.filter(({ objects }) => objects.every((index) => things[index])) };
}

async function askMore(photo, topic, most, nothing) {
  if (askingMore.has(photo.id)) return toast("One moment: still asking about this photo.");
  askingMore.set(photo.id, topic);
  store.changed();
  try {
    const { questions, things } = await candidates(photo, { ...topic, level: settings.level() });
    let added = 0;
    store.edit(photo.id, (now) => {
      if (!same(now.things, photo.things)) return;
      for (const data of questions) {
        const isWanted = added < most && (data.category === topic.category || !isSwitchedOff(now, data.category));
        if (!isWanted || isRepeat(now, data, data.objects.map((index) => things[index].id))) continue;
        addQuestion(now, data, things);
        added++;
      }
    });
    toast(added ? `Added ${count(added, "question")}.` : nothing);
  } catch (error) {
    failed(error);
  }
  askingMore.delete(photo.id);
  store.changed();
}

export const askAgain = (photo) => askMore(photo, {}, MORE, "No more good questions about this photo.");

export function askAbout(photo, about) {
  const { label } = photo.things.find(({ id }) => id === about).data;
  return askMore(photo, { about }, MORE, `No more good questions about the ${label}.`);
}

export function switchCategory(photo, category, on) {
  if (on && !isSwitchedOff(photo, category)) {
    return askMore(photo, { category }, 1, "No good question of that kind for this photo.");
  }
  store.edit(photo.id, ({ questions }) => {
    for (const question of questions) if (question.data.category === category) question.hidden = !on;
  });
}

/** After a correction, the model answers anew what it left in doubt, and rewords a question that asks for the new name. */
export async function followScene(photoId, thingId) {
  const photo = store.get(photoId);
  const label = photo.things.find(({ id }) => id === thingId)?.data.label;
  const asksName = ({ data, things, ...marks }) =>
    data.aspect && same(things, [thingId]) && data.answer?.text === label && !marks.before && !marks.ownAnswer;
  const open = photo.questions.filter((question) => question.doubted || asksName(question));
  if (!open.length) return;
  const reply = await candidates(photo, { about: label && thingId }).catch(failed);
  const about = ({ objects }) => objects.map((index) => reply.things[index].id);
  store.update(photoId, (now) => {
    for (const question of now.questions.filter((each) => open.some((was) => same(was, each)))) {
      const { text, aspect } = question.data;
      const fits = (data) => (question.doubted ? gist(data.text) === gist(text) : data.aspect === aspect && data.answer.text === label);
      const fresh = same(now.things, photo.things) && reply?.questions.find((data) => data.answer && fits(data));
      if (fresh) Object.assign(question, { data: { ...question.data, ...fresh }, things: about(fresh) });
      delete question.doubted;
    }
  });
}

export function switchAnswers(on) {
  settings.setAnswers(on);
  for (const photo of on ? store.collection.all() : []) {
    if (!photo.questions.some(({ tried }) => tried)) continue;
    store.update(photo.id, ({ questions }) => questions.forEach((question) => (question.tried = false)));
  }
  store.changed();
}

/** Do what edits have left to do. It is marked on the questions, so it outlasts a reload and a stopped server. */
export function catchUp() {
  const photos = [store.selected(), ...store.collection.all()].filter((photo) => photo?.row && !photo.removed);
  if (!categorizing) categorizeNext(photos);
  // Of a file, only the photo in view.
  if (!answering && settings.answersOn()) answerNext(api.server.file ? photos.filter((photo) => photo === store.selected()) : photos);
}

/** Change those of `asked` whose words are still the same. */
function ifUnchanged(photo, asked, change) {
  store.update(photo.id, ({ questions }) =>
    asked.forEach(({ id, data }, index) => {
      const question = questions.find((each) => each.id === id && each.data.text === data.text);
      if (question) change(question, index);
    }),
  );
}

async function categorizeNext(photos) {
  const isDue = ({ uncategorized, data }) => uncategorized && data.text.trim();
  const photo = photos.find(({ questions }) => questions.some(isDue));
  if (!photo) return;
  categorizing = true;
  const asked = photo.questions.find(isDue);
  const category = await api.categorize(asked.data.text).then((found) => found ?? "other", failed);
  categorizing = false;
  ifUnchanged(photo, [asked], (question) => {
    if (category && !question.ownCategory) question.data.category = category;
    delete question.uncategorized;
  });
  store.changed();
}

async function answerNext(photos) {
  const isDue = (question) => !isAnswered(question) && !question.tried && !question.ownAnswer;
  const photo = photos.find((each) => (api.server.file || each.blob) && kept(each).some(isDue));
  if (!photo) return;
  const asked = kept(photo).filter(isDue).slice(0, QUESTIONS_AT_ONCE);
  answering = { photo: photo.id, questions: asked.map(({ id }) => id) };
  store.changed();
  let answers = [];
  try {
    answers = await api.answer(await store.collection.source(photo), asked.map(({ data }) => data.text));
  } catch (error) {
    settings.noteFailure(error);
    failed(error);
  }
  answering = null;
  ifUnchanged(photo, asked, (question, index) => {
    question.tried = true;
    if (!answers[index] || isAnswered(question) || question.ownAnswer) return;
    setAnswer(question, answers[index]);
    delete question.before;
  });
  store.changed();
}
