// What a photo's questions amount to after the user's choices, and what an edit of one implies.

import { copy, same } from "./json.js";
import { addQuestion, isKept } from "./rows.js";
import { gist, isTypo, mentions, plural } from "./words.js";

export const shown = (photo) => photo.questions.filter((question) => !question.hidden);

export const kept = (photo) => photo.questions.filter(isKept);

export const isAnswered = ({ data }) => Boolean(data.answer?.text.trim());

export const isOn = (photo, category) => shown(photo).some(({ data }) => data.category === category);

export const isSwitchedOff = (photo, category) =>
  !isOn(photo, category) && photo.questions.some(({ data }) => data.category === category);

export const hasFailed = (photo) => Boolean(photo.error || (photo.row && !photo.questions.length));

export const leastConfidence = (photo) => Math.min(1, ...kept(photo).map(({ data }) => data.answer?.confidence ?? 1));

/** As the server's Tally, with the photos that wait to be asked about. */
export function tallyOf(photo) {
  const [questions, answers] = [kept(photo).length, kept(photo).filter(isAnswered).length];
  const states = { photos: 1, reviewed: photo.done, failed: hasFailed(photo), waiting: !photo.row && !photo.error };
  const counts = { ...states, asked: questions > 0, answerable: answers > 0, questions, answers };
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, photo.removed ? 0 : Number(count ?? 0)]));
}

/** Add a photo's counts to `sum`, or with `sign` -1 take them out. */
export function addTally(sum, photo, sign = 1) {
  for (const [name, count] of Object.entries(tallyOf(photo))) sum[name] = (sum[name] ?? 0) + sign * count;
  return sum;
}

/** A kind with one question in view is on, so its hidden ones come into view too, as dropped. */
export function settleSwitches(photo) {
  for (const question of photo.questions) {
    if (question.hidden && isOn(photo, question.data.category)) Object.assign(question, { hidden: false, kept: false });
  }
}

export function writeQuestion(photo, text) {
  const question = addQuestion(photo, { text, category: "other", score: 1, objects: [], answer: null });
  Object.assign(question, { own: true, touched: true, uncategorized: true, things: named(photo, text, []) });
}

/** Ids of the things that `text` names. Of several alike, those that it was about, or for a plural all. */
function named(photo, text, earlier) {
  return photo.things
    .filter(({ id, data: { label } }) => {
      const alike = photo.things.filter(({ data }) => data.label === label);
      // Beside a dog, "dog" is not short for the hot dog.
      const short = !photo.things.some(({ data }) => data.label !== label && mentions(label, data.label));
      return mentions(text, label, { short }) && (alike.length === 1 || earlier.includes(id) || mentions(text, plural(label)));
    })
    .map(({ id }) => id);
}

const SUPPORTED = { answer: null, options: [], aspect: null, level: null, steps: [] }; // by the words, so they go with them

/** Mending a typo changes nothing else. Other words lose the model's answer, and get it back if they return. */
export function reword(photo, question, text) {
  const { data } = question;
  question.before ??= copy({ data, things: question.things });
  const { before } = question;
  const namedBefore = named(photo, before.data.text, before.things);
  const namedNow = named(photo, text, before.things);
  const isSame = isTypo(text, before.data.text) && namedBefore.every((id) => namedNow.includes(id));
  const hasOwnAnswer = question.ownAnswer && isAnswered(question);
  for (const [field, nothing] of Object.entries(SUPPORTED)) {
    if (hasOwnAnswer && ["answer", "options"].includes(field)) continue;
    if (field in data) data[field] = copy(isSame ? (before.data[field] ?? nothing) : nothing);
  }
  data.text = text;
  question.things = isSame ? [...new Set([...before.things, ...namedNow])] : namedNow;
  question.ownAnswer = hasOwnAnswer;
  question.tried = true; // not while it is being typed
  if (text === before.data.text) delete question.before;
}

/** The answer that rewording took away. */
export const formerAnswer = (question) => (isAnswered(question) ? null : question.before?.data.answer?.text);

export function keepFormerAnswer(question) {
  const { answer, options } = question.before.data;
  Object.assign(question.data, { answer, ...(options && { options }) });
  question.ownAnswer = true;
}

/** The answer takes the place in the options that the answer of `earlier` had. */
export function setAnswer(question, answer, earlier = question.data) {
  const [old, text, { options }] = [earlier.answer?.text ?? "", answer?.text ?? "", earlier];
  if (options && !options.includes(text)) {
    const isYesOrNo = same(options.toSorted(), ["no", "yes"]);
    question.data.options = isYesOrNo && text ? [] : options.map((option) => (option === old ? text : option));
  } else if (options) question.data.options = options;
  question.data.answer = answer;
  question.touched = true;
}

export const wrongOptions = ({ data }) => (data.options ?? []).filter((option) => option !== (data.answer?.text ?? ""));

export function setWrongOptions(question, wrong) {
  const { options = [], answer } = question.data;
  const place = options.indexOf(answer.text);
  // In a new set, the answer should not always come first.
  question.data.options = wrong.toSpliced(place < 0 ? question.id.length % (wrong.length + 1) : place, 0, answer.text);
}

/** Whether the photo has had this question, in any state or in other words. `things` are the ids of its things. */
export function isRepeat(photo, data, things) {
  return photo.questions.some((had) => {
    if ([had.id, had.data.text].some((text) => gist(text) === gist(data.text))) return true;
    const { aspect, level, category, answer } = (had.before ?? had).data;
    if (!things.length || !same(things.toSorted(), (had.before ?? had).things.toSorted())) return false;
    if (aspect && data.aspect) return aspect === data.aspect && level === data.level;
    return category === data.category && answer && answer.text === data.answer?.text && !/^(yes|no)$/.test(answer.text);
  });
}
