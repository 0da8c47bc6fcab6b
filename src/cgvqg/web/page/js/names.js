// How categories, things and photos appear to people.

const CATEGORIES = {
  object_presence: "Is it there?",
  object_recognition: "What is it?",
  counting: "Counting",
  color: "Color",
  attribute: "Attribute",
  activity_recognition: "Activity",
  sport_recognition: "Sport",
  positional_reasoning: "Position",
  scene_recognition: "Scene",
  sentiment_understanding: "Feeling",
  utility_affordance: "Use",
  other: "Other",
};
const HUES = [45, 190, 330, 135, 265, 18, 215, 85];

export const categoryName = (category) =>
  Object.hasOwn(CATEGORIES, category) ? CATEGORIES[category] : category.replaceAll("_", " ");

/** "cup", or "cup 2" where there are several. */
export function thingName(things, thing) {
  const alike = things.filter(({ data }) => data.label === thing.data.label);
  return thing.data.label + (alike.length > 1 ? ` ${alike.indexOf(thing) + 1}` : "");
}

export const baseName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function colorAsThing(node, index) {
  node.style.setProperty("--hue", HUES[index % HUES.length]);
  return node;
}
