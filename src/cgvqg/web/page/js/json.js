// Plain data: read it without loss, copy it, and merge two edits of it.

/** A 64-bit id in a field of the user's would be rounded as a number, so it stays text. */
export const parse = (text) =>
  JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value,
  );

export const copy = (value) => parse(JSON.stringify(value));

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

const isRecord = (value) => value?.constructor === Object;
const isListWithIds = (value) => Array.isArray(value) && value.every((item) => item?.id !== undefined);
const byId = (list) => new Map(list.map((item) => [item.id, item]));

/** `theirs`, with the changes from `base` to `mine`. Where both changed one value, mine holds. */
export function merge(base, mine, theirs) {
  if (same(base, mine)) return theirs;
  if (same(base, theirs)) return mine;
  const all = [base, mine, theirs];
  if (all.every(isRecord)) return Object.fromEntries(mergeMaps(all.map((each) => new Map(Object.entries(each)))));
  if (all.every(isListWithIds)) return mergeMaps(all.map(byId)).map(([, item]) => item);
  return mine;
}

const mergeMaps = ([base, mine, theirs]) =>
  [...new Set([...theirs.keys(), ...mine.keys()])]
    .map((key) => [key, merge(base.get(key), mine.get(key), theirs.get(key))])
    .filter(([, value]) => value !== undefined);
