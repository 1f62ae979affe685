// Builders for elements. Children that are strings become text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child instanceof Node || (typeof child === "string" && child));

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, label);

export const link = (label, href, attributes = {}) =>
  html("a", { href, ...attributes, class: classes("button", attributes.class) }, label);

export const bullets = (lines) =>
  html(
    "ul",
    {},
    lines.map((line) => html("li", {}, line)),
  );

export const byId = (id) => document.getElementById(id);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const sentence = (words) => words.charAt(0).toUpperCase() + words.slice(1);

// With no message, it is taken down.
export function showAlert(message) {
  show(byId("alert"), message || "", () => message && sentence(message));
  byId("alert").hidden = !message;
}

const shownFor = new WeakMap();

// Rebuilds only when `inputs` have changed, so that a new camera frame does not take a button from under a finger.
// Says whether it did.
export function show(parent, inputs, build) {
  const key = JSON.stringify(inputs);
  if (shownFor.get(parent) === key) return false;
  shownFor.set(parent, key);
  parent.replaceChildren(...present([build()]));
  return true;
}
