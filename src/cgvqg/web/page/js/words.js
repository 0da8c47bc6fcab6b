// As much English as it takes to follow a user's edits.

const PLURALS = {
  person: "people", man: "men", woman: "women", child: "children", mouse: "mice", goose: "geese", foot: "feet",
  tooth: "teeth", ox: "oxen", knife: "knives", leaf: "leaves", loaf: "loaves", scarf: "scarves", potato: "potatoes",
  tomato: "tomatoes", sheep: "sheep", deer: "deer", moose: "moose", bison: "bison", fish: "fish", broccoli: "broccoli",
};
const FILLER = /\b(?:(?:in|of) (?:the|this) (?:photo|picture|image|scene)|the|this|that|these|those|an?)\b/g;
const DECISIVE = /\d|^(?:no|not|t|on|off|in|out|up|he|she|his|her|one|two|who|why|how|when|where|most|least|east|west)$/;

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export function plural(name) {
  const last = name.split(" ").at(-1);
  if (Object.hasOwn(PLURALS, last)) return name.slice(0, -last.length) + PLURALS[last];
  if (/(ss|us|x|z|ch|sh)$/.test(name)) return `${name}es`;
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  return /s$/.test(name) ? name : `${name.replace(/lf$/, "lve")}s`;
}

/** Matches a label or its plural. With `short`, also its last word: people call a dining table a table. */
function naming(label, short) {
  const names = short ? [label, label.split(" ").at(-1)] : [label];
  const [ones, many] = [names, names.map(plural)].map((forms) => forms.map(escaped).join("|"));
  return new RegExp(`(?<![\\p{L}\\p{N}])(an? )?(?:(${ones})|${many})(?![\\p{L}\\p{N}])`, "giu");
}

export const mentions = (text, label, { short = false } = {}) => naming(label, short).test(text);

/** `text` with another name for a thing. The longer of `others`, such as "hot dog" for "dog", stay. */
export function renamed(text, from, to, { short = false, others = [] } = {}) {
  const longer = others.filter((other) => other !== from && !mentions(from, other));
  const spans = longer.flatMap((other) => [...text.matchAll(naming(other, false))]);
  return text.replace(naming(from, short), (found, article, one, at) => {
    if (spans.some((span) => span.index < at + found.length && at < span.index + span[0].length)) return found;
    const isMany = !one || (plural(from) === from && /\b(many|these|those|are the) $/i.test(text.slice(0, at)));
    const name = isMany ? plural(to) : to;
    const phrase = article ? `${/^(?!uni|uk|ut|eu|ew)[aeiou]|^hour/i.test(name) ? "an" : "a"} ${name}` : name;
    return at === 0 && /^\p{Lu}/u.test(found) ? phrase[0].toUpperCase() + phrase.slice(1) : phrase;
  });
}

/** The same for two wordings that differ only in "the", "this" or "in the photo". */
export const gist = (text) => wordsOf(text.toLowerCase().replace(FILLER, " ")).join(" ");

/** Whether two wordings are a slip of the fingers apart: two letters at most, in no word that turns the answer. */
export function isTypo(a, b) {
  if (gist(a) === gist(b)) return true;
  const [these, those] = [wordsOf(a), wordsOf(b)];
  const decisive = (words) => words.filter((word) => DECISIVE.test(word)).join();
  // A misspelt word is not decisive, so mending "hwo" adds one. Putting one for another is no mending.
  const isMended = these.length === those.length && !/\d/.test(a + b) && (!decisive(these) || !decisive(those));
  if (decisive(these) !== decisive(those) && !isMended) return false;
  const isPrefixed = (word, others) => others.some((other) => other.length > 2 && word.slice(2) === other);
  if (these.some((word) => isPrefixed(word, those)) || those.some((word) => isPrefixed(word, these))) return false; // "unsafe"
  return distance(these.join(""), those.join("")) <= 2;
}

/** Levenshtein's. */
function distance(a, b) {
  if (Math.abs(a.length - b.length) > 2) return Infinity;
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) row.push(Math.min(above[j] + (a[i] !== b[j]), above[j + 1] + 1, row[j] + 1));
    above = row;
  }
  return above.at(-1);
}
