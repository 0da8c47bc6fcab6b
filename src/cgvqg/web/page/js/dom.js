// Small helpers for the views. Text only ever goes in through textContent and value.

export const $ = (selector, root = document) => root.querySelector(selector);

export const fromTemplate = (id) => $(`template#${id}`).content.firstElementChild.cloneNode(true);

export const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export const figure = (number) => number.toLocaleString("en");

export const count = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    action();
  });
}

/** Make `list` show `items`. Nodes are kept by id and moved only if need be, so focus and typing survive. */
export function showList(list, items, create, update) {
  const wanted = new Set(items.map((item) => item.id));
  const nodes = new Map();
  for (const node of [...list.children]) {
    if (wanted.has(node.dataset.id)) nodes.set(node.dataset.id, node);
    else node.remove();
  }
  items.forEach((item, index) => {
    const node = nodes.get(item.id) ?? create(item);
    node.dataset.id = item.id;
    if (list.children[index] !== node) list.insertBefore(node, list.children[index] ?? null);
    update(node, item);
  });
}

export function setText(node, text) {
  // Writing the same text again would move the caret, or make a screen reader repeat it.
  const property = node.matches("input, textarea") ? "value" : "textContent";
  if (node[property] !== text) node[property] = text;
}

let toastTimer;

/** `action` is a button's text and what it does. */
export function toast(message, { error = false, action = null } = {}) {
  const button = action && element("button", { textContent: action[0], onclick: action[1] });
  $("#toast").className = error ? "error" : "";
  $("#toast").replaceChildren(message, ...(button ? [button] : []));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), error || action ? 12000 : 4000);
}
