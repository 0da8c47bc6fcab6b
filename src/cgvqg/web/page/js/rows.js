// Between a row of a results file and a photo as the page edits it.
//
// A photo: {id, name, row, things, questions, done, removed, corrected}. `row` holds the other fields.
// A thing: {id, data}. A question: {id, data, things, kept, ...marks}. `data` is the object or the question as a
// row has it, unknown fields too, and `things` are ids. Ids come from the content, so every tab has the same.
//
// Marks: `hidden`, its kind is switched off. `own`, `ownAnswer`, `ownCategory`, the user wrote or chose it.
// `before`, the question before it was reworded. `uncategorized`, its new words await their category.

const REVIEW = "cgvqg_review";
const PHOTO_MARKS = ["done", "removed", "corrected"];
const QUESTION_MARKS = ["hidden", "own", "ownAnswer", "ownCategory", "before", "uncategorized"];

const marks = (source, names) => Object.fromEntries(names.filter((name) => source?.[name]).map((name) => [name, source[name]]));
const withReview = (fields, review) => (Object.keys(review).length ? { ...fields, [REVIEW]: review } : fields);

function freeId(wanted, items) {
  let id = wanted;
  for (let copies = 2; items.some((item) => item.id === id); copies++) id = `${wanted}#${copies}`;
  return id;
}

export function addThing(photo, data) {
  photo.things.push({ id: freeId(data.box.join(), photo.things), data });
  return photo.things.at(-1);
}

/** `things` are what the question's indexes point to. */
export function addQuestion(photo, { [REVIEW]: review, ...data }, things = photo.things) {
  photo.questions.push({
    id: freeId(review?.id ?? data.text, photo.questions),
    data,
    things: (data.objects ?? []).map((index) => things[index]?.id).filter(Boolean),
    kept: !review?.dropped,
    ...marks(review, QUESTION_MARKS),
  });
  return photo.questions.at(-1);
}

export function fromRow({ [REVIEW]: review, ...row }) {
  const photo = { row: { ...row, objects: [], questions: [] }, things: [], questions: [], ...marks(review, PHOTO_MARKS) };
  const questions = [...row.questions];
  for (const question of review?.dropped ?? []) questions.splice(question[REVIEW]?.at ?? questions.length, 0, question);
  for (const object of row.objects) addThing(photo, object);
  for (const question of questions) addQuestion(photo, question);
  return photo;
}

export const isKept = (question) => question.kept && !question.hidden && Boolean(question.data.text.trim());

/** Its `questions` are the kept ones, so that every command reads just those. To `publish`, what serves only editing is left out. */
export function toRow(photo, { publish = false } = {}) {
  const [questions, dropped] = [[], []];
  photo.questions.forEach((question, at) => {
    const data = written(photo, question);
    const review = { ...(question.id !== data.text && { id: question.id }), ...marks(question, QUESTION_MARKS) };
    if (isKept(question) && !photo.removed) questions.push(publish ? data : withReview(data, review));
    else if (!publish) dropped.push(withReview(data, { ...review, at, dropped: !question.kept }));
  });
  const row = { ...photo.row, objects: photo.things.map(({ data }) => data), questions };
  return withReview(row, { ...marks(photo, PHOTO_MARKS), ...(dropped.length && { dropped }) });
}

function written(photo, question) {
  const objects = question.things.map((id) => photo.things.findIndex((thing) => thing.id === id)).filter((i) => i >= 0);
  const data = { ...question.data, ...((objects.length || question.data.objects) && { objects }) };
  if (!question.touched) return data;
  // What is typed may have spaces at its ends, and options that are empty or repeat the answer.
  data.text = data.text.trim();
  data.answer = data.answer?.text.trim() ? { ...data.answer, text: data.answer.text.trim() } : null;
  const options = [...new Set(data.options?.map((option) => option.trim()).filter(Boolean))];
  if (data.options) data.options = options.length > 1 && options.includes(data.answer?.text) ? options : [];
  return data;
}

/** A photo as release 0.1.0 kept it in the browser. */
export function upgraded({ row, questions, ...old }) {
  const photo = { ...old, row, things: [], questions: [], ...(row && fromRow({ ...row, questions: [] })) };
  if (old.cutOff) photo.error = null;
  for (const { id, original, kept, hidden, answeredText = original, ownAnswer, ownCategory, ...data } of questions) {
    if (!ownAnswer && data.text.trim() !== answeredText.trim()) data.answer = null;
    const question = addQuestion(photo, data);
    Object.assign(question, { kept, hidden, ownAnswer, ownCategory, touched: true, tried: true });
  }
  return photo;
}
