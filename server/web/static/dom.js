// Builders for elements. Children that are strings become text, never markup.

import morphdom from "./vendor/morphdom/morphdom-esm.js";

const handlers = new WeakMap();

const dispatch = (event) => handlers.get(event.currentTarget)[event.type]?.(event);

// Makes the functions among `attributes` the element's event handlers, in place of any that it had.
function listen(element, attributes = {}) {
  handlers.set(element, attributes);
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "function") element.addEventListener(name, dispatch);
}

function fill(element, attributes, children) {
  listen(element, attributes);
  for (const [name, value] of Object.entries(attributes))
    if (typeof value !== "function" && value !== undefined && value !== null) element.setAttribute(name, value);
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

// Draws one of the icons in templates/icons.html.
export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));

// Builds a button that shows only an icon.
export const iconButton = (label, name, click, attributes = {}) =>
  button(icon(name), click, {
    "aria-label": label,
    title: label,
    ...attributes,
    class: classes("icon-only", attributes.class),
  });

// Windows has no media type for HEIC or AVIF unless their codecs are installed.
export const PHOTO_FILES = "image/*,.heic,.heif,.hif,.avif";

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

// Names a drawn control for a screen reader. The words that it shows come first, so that saying them picks it.
export function nameDrawing(element, more) {
  const lines = [...element.querySelectorAll("text")];
  for (const line of lines) line.after(" ");
  const shown = lines.map((line) => line.textContent).join(" ");
  const parts = [shown, ...more.filter((each) => !shown.includes(each))];
  element.setAttribute("aria-label", parts.filter(Boolean).join(", "));
  return element;
}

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

// Makes an element and its contents ignore taps and keys, or take them again.
export const setBlocked = (element, isBlocked) => element.toggleAttribute("data-blocked", isBlocked);

function ignoreIfBlocked(event) {
  if (!event.target.closest?.("[data-blocked]") || ["Tab", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["click", "keydown"]) addEventListener(type, ignoreIfBlocked, { capture: true });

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
  const [focused, focusedLabel] = [document.activeElement, fieldLabel(document.activeElement)];
  morphdom(parent, html("div", {}, built), {
    childrenOnly: true,
    onBeforeElUpdated(old, fresh) {
      listen(old, handlers.get(fresh));
      const isBeingEdited = old === focused && old.matches("input, select") && fieldLabel(fresh) === focusedLabel;
      return !isBeingEdited;
    },
  });
}

// Like `show`, but in place. An element with an id stays the same element while those round it come and go.
export function showInPlace(parent, inputs, build) {
  const key = JSON.stringify(inputs);
  if (shownFor.get(parent) === key) return;
  patch(parent, build());
  shownFor.set(parent, key);
}

const fieldLabel = (field) => field.getAttribute("aria-label") ?? field.closest("label")?.firstChild.textContent;
