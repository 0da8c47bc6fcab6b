// Corrections of what is in a photo, and what they mean for its questions. An answer that one may have made wrong
// is taken away and marked `doubted`, for the model to give anew.

import { setAnswer } from "./curation.js";
import { same } from "./json.js";
import { addThing } from "./rows.js";
import { mentions, renamed } from "./words.js";

const called = (photo, label) => photo.things.filter(({ data }) => data.label === label).map(({ id }) => id);

export function renameThing(photo, id, label) {
  const thing = photo.things.find((each) => each.id === id);
  if (!thing || !label || label === thing.data.label) return;
  const old = thing.data.label;
  const follow = (question, counted) => {
    const isLast = !called(photo, old).length;
    const isAbout = question.things.includes(id);
    const isAboutAnother = (name) => question.things.some((other) => other !== id && called(photo, name).includes(other));
    const saysNewName = mentions(renamed(question.data.text, old, "thing", { short: isAbout }), label);
    if (counted === old && isLast) {
      mend(photo, question, old, label, true);
      recount(photo, question, label);
    } else if (counted === old || counted === label) recount(photo, question, counted);
    else if (isAbout && isAboutAnother(old) && mentions(question.data.text, old)) lose(question, id); // "Which dog is larger?"
    else if (saysNewName && !isAboutAnother(label)) doubt(question); // "Is there a fox?" was answered for a photo without one
    else if (isAbout || (isLast && isLooselyAbout(question, old))) mend(photo, question, old, label, isAbout);
  };
  correct(photo, () => Object.assign(thing.data, { label, score: 1 }), follow);
}

export function removeThing(photo, id) {
  const label = photo.things.find((each) => each.id === id)?.data.label;
  if (label === undefined) return;
  const follow = (question, counted) => {
    const isLast = !called(photo, label).length;
    if (counted === label && !isLast) recount(photo, question, label);
    else if (question.things.includes(id) || (isLast && isLooselyAbout(question, label))) lose(question, id);
  };
  correct(photo, () => (photo.things = photo.things.filter((each) => each.id !== id)), follow);
}

export function drawThing(photo, label, box) {
  const follow = (question, counted) => {
    const isAboutAll = !question.things.length || question.data.category === "counting";
    if (counted === label) recount(photo, question, label);
    else if (isAboutAll && mentions(question.data.text, label)) doubt(question);
  };
  correct(photo, () => addThing(photo, { label, score: 1, box }), follow);
  return photo.things.at(-1).id;
}

/** `follow` gets each question and, if it counted all the things of one label before the change, that label. */
function correct(photo, change, follow) {
  const counted = photo.questions.map(({ data, things }) => {
    const label = photo.things.find(({ id }) => id === things[0])?.data.label;
    const isPlain = data.category === "counting" && data.answer?.text === String(things.length);
    return isPlain && same(things.toSorted(), called(photo, label).toSorted()) && mentions(data.text, label, { short: true }) ? label : null;
  });
  change();
  photo.corrected = true;
  photo.questions.forEach((question, index) => {
    const was = JSON.stringify(question);
    follow(question, counted[index]);
    if (JSON.stringify(question) !== was) delete question.before; // it was about the old scene
  });
}

/** It names the thing, but has no link to it. */
const isLooselyAbout = ({ data, things }, label) => !things.length && mentions(`${data.text} ${data.answer?.text ?? ""}`, label);

/** A count can do without one of its things. Any other question is dropped. */
function lose(question, id) {
  question.things = question.things.filter((other) => other !== id);
  if (question.data.category === "counting" && question.things.length) doubt(question);
  else question.kept = false;
}

function mend(photo, question, from, to, short) {
  const { data } = question;
  const others = photo.things.map((thing) => thing.data.label);
  const mended = (text) => renamed(text, from, to, { short, others });
  data.text = mended(data.text);
  // An orange is orange whatever it is called, and the wrong options are not about this thing.
  if (data.answer && data.category !== "color") setAnswer(question, { ...data.answer, text: mended(data.answer.text) });
  if (data.steps) data.steps = data.steps.map(mended);
  if (data.options && !mentions(data.answer?.text ?? "", from)) data.options = data.options.filter((option) => option !== from);
}

function recount(photo, question, label) {
  question.things = called(photo, label);
  setAnswer(question, { ...question.data.answer, text: String(question.things.length) });
}

function doubt(question) {
  if (question.ownAnswer || !question.data.answer) return;
  setAnswer(question, null);
  Object.assign(question, { doubted: true, tried: false });
}
