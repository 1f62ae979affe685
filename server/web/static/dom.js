// Builders for elements. Children that are strings become text, never markup.

const handlers = new WeakMap();

function fill(element, attributes, children) {
  handlers.set(element, attributes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, (event) => handlers.get(element)[name](event));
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

// Returns the attributes of a button that steps up or down, where two quick taps mean two steps.
export const repeating = (label) => ({ "aria-label": label, "data-repeats": "" });

export const link = (label, href, attributes = {}) =>
  html("a", { href, ...attributes, class: classes("button", attributes.class) }, label);

// Builds a button whose icon is `path`, in a square 24 units wide.
export const iconButton = (label, path, click, attributes = {}) =>
  button(svg("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true }, svg("path", { d: path })), click, {
    "aria-label": label,
    title: label,
    ...attributes,
  });

export function filePicker(label, accept, take) {
  const change = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) take(file);
  };
  return html("label", { class: "button picker" }, label, html("input", { type: "file", accept, change }));
}

export const bullets = (lines) =>
  html(
    "ul",
    {},
    lines.map((line) => html("li", {}, line)),
  );

/** @returns {any} */
export const byId = (id) => document.getElementById(id);

export const classes = (...names) => names.filter(Boolean).join(" ");

// Capitalises a message, unless it starts with a file's name.
export const sentence = (words) => (/^\S+\.\w+:/.test(words) ? words : words.charAt(0).toUpperCase() + words.slice(1));

export const CONNECTION_LOST =
  "The connection is lost, so this page is out of date. Check the Wi-Fi; it will carry on by itself.";

export const isSpectator = document.body.dataset.role === "spectator";

// Shows the page's alert, or with no message hides it.
export function showAlert(message) {
  show(byId("alert"), message || "", () => message && sentence(message));
  byId("alert").hidden = !message;
}

const shownFor = new WeakMap();

// Rebuilds `parent` if `inputs` have changed, and returns whether it did. Rebuilding on every camera frame would take
// a button from under a finger.
export function show(parent, inputs, build) {
  const key = JSON.stringify(inputs);
  if (shownFor.get(parent) === key) return false;
  shownFor.set(parent, key);
  parent.replaceChildren(...present([build()]));
  return true;
}

// Updates `parent` in place, so that a field that redraws itself keeps the focus and any tap that is under way.
// Handlers move to the old elements, so they must reach an element only through the event.
export function patch(parent, built) {
  shownFor.delete(parent);
  patchChildren(parent, present([built]));
}

function patchChildren(parent, fresh) {
  const old = [...parent.childNodes];
  if (String(old.map(({ nodeName }) => nodeName)) !== String(fresh.map(({ nodeName }) => nodeName)))
    return parent.replaceChildren(...fresh);
  old.forEach((node, index) => patchNode(node, fresh[index]));
}

function patchNode(node, fresh) {
  if (node instanceof Text) return void (node.data !== fresh.data && (node.data = fresh.data));
  const kind = (element) => [element.type, Object.keys(handlers.get(element))].join();
  if (kind(node) !== kind(fresh)) return node.replaceWith(fresh);
  handlers.set(node, handlers.get(fresh));
  if (node.matches("input:focus, select:focus")) return;
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  const { value, checked } = fresh;
  for (const name of fresh.getAttributeNames())
    if (node.getAttribute(name) !== fresh.getAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
  patchChildren(node, [...fresh.childNodes]);
  if (node.matches("input, select")) Object.assign(node, { value, checked });
}
