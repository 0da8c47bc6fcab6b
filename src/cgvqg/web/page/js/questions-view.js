// The list of questions, where they are kept, dropped, edited and added.

import { retry, running } from "./adding.js";
import { server } from "./api.js";
import * as asking from "./asking.js";
import * as curation from "./curation.js";
import { $, element, fromTemplate, onEnter, percent, setText, showList, toast } from "./dom.js";
import { categoryName, colorAsThing, thingName } from "./names.js";
import { light } from "./photo-view.js";
import * as settings from "./settings.js";
import * as store from "./store.js";

const NONE = "No questions here. Switch on a kind of question, choose an object, or write your own.";
const NOTHING_FOUND = "Nothing was found to ask about: the image may be blank. You can write your own question.";

const draft = $("#add-question input");
/** For a photo's id, the question that the user has begun to write. */
const drafts = new Map();
let last = {};

export function showQuestions(photo) {
  const questions = curation.shown(photo);
  const busy = !photo.error && (!photo.row || asking.askingMore.has(photo.id));
  const list = $("#questions");
  const items = questions.map((question) => ({ id: `${photo.id}/${question.id}`, question }));
  showList(list, items, ({ question }) => create(photo.id, question), (node, { question }) => update(node, photo, question));
  if (photo.id !== last.id) [list.scrollTop, draft.value] = [0, drafts.get(photo.id) ?? ""];
  else if (last.count > 0 && photo.questions.length > last.count) list.lastChild?.scrollIntoView({ block: "nearest" });
  last = { id: photo.id, count: photo.questions.length };
  setText($("#kept"), questions.length ? `${curation.kept(photo).length} of ${questions.length} kept` : "");
  $("#none").hidden = !photo.row || busy || questions.length > 0;
  setText($("#none"), photo.questions.length ? NONE : photo.row?.reason || NOTHING_FOUND);
  $("#busy").hidden = !busy;
  setText($("#busy").lastChild, busyText(photo));
  $("#failure").hidden = !photo.error;
  setText($("#failure p"), photo.error ?? "");
  $("#retry").hidden = Boolean(photo.isFinal);
  $("#add-question").hidden = !photo.row;
  $("#ask-more").hidden = !photo.row || (!photo.questions.length && !photo.things.length);
  $("#answers-option").hidden = !server.can_answer;
  $("#answers").checked = settings.answersOn();
  $("#level").value = settings.level() ?? "";
}

function busyText(photo) {
  if (server.trouble) return "Waiting for the server…";
  if (photo.row) return "Asking more…";
  if (!running.has(photo.id)) return "Waiting for its turn…";
  if (!settings.answersOn()) return "Looking at the photo…";
  const first = !store.collection.all().some(({ row }) => row);
  return `Asking and answering…${first ? " The first time, the answering model has to be fetched and loaded." : ""}`;
}

function create(photoId, { id }) {
  const node = fromTemplate("question");
  const find = (photo) => photo?.questions.find((each) => each.id === id);
  const change = (edit, field) => {
    const touch = (photo) => find(photo) && edit(Object.assign(find(photo), { touched: true }), photo);
    store.edit(photoId, touch, field && `${id}/${field}`);
  };
  const [keep, text, answer, kind, level] = [".keep", ".text", ".answer", ".kind", ".level"].map((name) => $(name, node));

  keep.onchange = () => store.edit(photoId, (photo) => (find(photo).kept = keep.checked));
  text.oninput = () => change((question, photo) => curation.reword(photo, question, text.value.replaceAll("\n", " ")), "text");
  text.onchange = () => change((question) => Object.assign(question, { uncategorized: true, tried: false }), "text");
  onEnter(text, () => {
    answer.focus();
    answer.select();
  });

  let earlier = null; // the question before this spell of typing, whose options each new letter starts from
  answer.onblur = () => (earlier = null);
  answer.oninput = () => {
    earlier ??= find(store.get(photoId)).data;
    change((question) => {
      curation.setAnswer(question, answer.value ? { ...earlier.answer, text: answer.value, confidence: 1 } : null, earlier);
      question.ownAnswer = true;
    }, "answer");
  };
  onEnter(answer, () => keep.focus());
  $(".former", node).onclick = () => change(curation.keepFormerAnswer);
  $(".options", node).oninput = () => {
    const wrong = [...node.querySelectorAll(".option")].map(({ value }) => value).filter(Boolean);
    change((question) => curation.setWrongOptions(question, wrong), "options");
  };
  $(".options", node).addEventListener("focusout", () => setTimeout(store.changed));

  for (const name of new Set([...server.categories, "other"])) kind.add(new Option(categoryName(name), name));
  kind.onchange = () => change((question) => ([question.data.category, question.ownCategory] = [kind.value, true]));
  level.onchange = () => change((question) => (question.data.level = level.value || null));
  $(".delete", node).onclick = (event) => {
    if (event.detail > 1) return;
    store.edit(photoId, (photo) => (photo.questions = photo.questions.filter((each) => each.id !== id)));
    toast("Deleted. U brings it back.");
  };

  node.lightThings = node.onpointerenter = () => light(find(store.get(photoId))?.things ?? []);
  node.addEventListener("focusin", node.lightThings);
  node.addEventListener("focusout", () => light([]));
  node.onpointerleave = () => ($(".question:focus-within")?.lightThings ?? (() => light([])))();
  return node;
}

function update(node, photo, question) {
  const { text, category, level } = question.data;
  node.classList.toggle("dropped", !question.kept);
  $(".keep", node).checked = question.kept;
  setText($(".text", node), text);
  $(".grow", node).dataset.text = text;
  $(".delete", node).hidden = !question.own;
  const kind = $(".kind", node);
  if (![...kind.options].some(({ value }) => value === category)) kind.add(new Option(categoryName(category), category));
  kind.value = category;
  $(".level", node).value = level ?? "";
  updateAnswer(node, photo, question);
  updateOptions($(".options", node), question);

  const things = photo.things.filter(({ id }) => question.things.includes(id)).slice(0, 3);
  const dot = (thing) => colorAsThing(element("i", { title: thingName(photo.things, thing) }), photo.things.indexOf(thing));
  $(".about", node).replaceChildren(...things.map(dot));
}

function updateAnswer(node, photo, question) {
  const [field, { answer }, former] = [$(".answer", node), question.data, curation.formerAnswer(question)];
  if (field.value !== (answer?.text ?? "")) {
    field.value = answer?.text ?? "";
    // The user may be about to type their own, which must replace the model's.
    if (document.activeElement === field) field.select();
  }
  const isComing = asking.answering?.photo === photo.id && asking.answering.questions.includes(question.id);
  field.placeholder = isComing ? "Answering…" : "Add an answer";
  const isModels = curation.isAnswered(question) && !question.ownAnswer;
  setText($(".sure", node), !isModels ? "" : question.before ? "reworded: check it" : `${percent(answer.confidence)} sure`);
  $(".former", node).hidden = !former;
  setText($(".former", node), `Keep “${former}”`);
}

function updateOptions(group, question) {
  const [fields, wrong] = [[...group.querySelectorAll(".option")], curation.wrongOptions(question)];
  group.hidden = !curation.isAnswered(question);
  if (!group.contains(document.activeElement)) fields.forEach((field, index) => setText(field, wrong[index] ?? ""));
  // The filled ones, and one to add to them.
  const filled = fields.findLastIndex((field) => field.value || field === document.activeElement) + 1;
  fields.forEach((field, index) => (field.hidden = index > filled));
}

draft.oninput = () => drafts.set(last.id, draft.value);
$("#add-question").onsubmit = (event) => {
  event.preventDefault();
  const text = draft.value.trim();
  draft.value = "";
  drafts.delete(last.id);
  if (text) store.edit(last.id, (photo) => curation.writeQuestion(photo, text));
};
$("#retry").onclick = () => retry(last.id);
$("#ask-more").onclick = () => asking.askAgain(store.selected());
$("#answers").onchange = (event) => asking.switchAnswers(event.target.checked);
$("#level").onchange = (event) => settings.setLevel(event.target.value);
