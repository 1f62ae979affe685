// The widgets that these pages share.

import { button, byId, classes, html, icon } from "../dom.js";
import { drawField } from "../controls.js";
import { fileUrl } from "../server.js";

/** @import { Preferences, Verdict } from "views" */

const CM_PER_INCH = 2.54;

// Shows and reads lengths in the player's units. Everywhere else they are in inches.
export class Units {
  /** @param {Preferences} preferences */
  constructor({ units }) {
    this.name = units;
    this.label = units === "cm" ? "cm" : "inches";
    this.perInch = units === "cm" ? CM_PER_INCH : 1;
  }

  number(inches) {
    return Number((inches * this.perInch).toFixed(this.name === "cm" ? 1 : 2));
  }

  text(inches) {
    return `${this.number(inches)}${this.name === "cm" ? " cm" : '"'}`;
  }

  // Builds a box for a length. An empty one sets null.
  input(inches, set, attributes = {}) {
    const change = ({ target }) => set(target.value === "" ? null : target.valueAsNumber / this.perInch);
    const value = inches === null ? null : this.number(inches);
    return html("input", { type: "number", inputmode: "decimal", step: "any", min: 0, value, change, ...attributes });
  }

  field(label, inches, set, help) {
    return drawField(`${label} (${this.label})`, help, this.input(inches, set));
  }
}

export const card = (title, ...children) => html("section", {}, title && html("h2", {}, title), children);

// Builds the top of a page: its title, a line under that, and its actions.
export const pageHeading = (title, subtitle, ...actions) =>
  html(
    "header",
    { class: "page-heading" },
    html("div", {}, html("h1", {}, title), subtitle && html("p", { class: "hint" }, subtitle)),
    actions,
  );

// Says that there is nothing here yet, and what to do about it.
export const emptyState = (iconName, title, words, ...actions) =>
  html(
    "section",
    { class: "empty-state" },
    icon(iconName),
    html("h2", {}, title),
    html("p", { class: "hint" }, words),
    actions,
  );

// Builds a card that is closed until it is wanted.
export const foldedCard = (title, ...children) =>
  html("section", { class: "folded" }, details(title, html("div", { class: "slot" }, children)));

// Builds a link that fills a line of a list, with an icon and a few words of help.
export const onwardLink = (iconName, label, help, href) =>
  html(
    "a",
    { class: "button onward", href },
    icon(iconName),
    html("span", {}, label, html("small", {}, help)),
    icon("chevron-right"),
  );

// Builds a row of buttons that keep their own widths.
export const buttonRow = (...children) => html("div", { class: "button-row" }, children);

export const row = (...children) => html("div", { class: "row" }, children);

export const tightRow = (...children) => html("div", { class: "row tight" }, children);

export const titleRow = (...children) => html("div", { class: "row title" }, children);

export const details = (summary, ...children) => html("details", {}, html("summary", {}, summary), children);

export const paragraph = (...words) => html("p", {}, words);

export const headingRow = (...headings) =>
  html(
    "tr",
    {},
    headings.map((words) => html("th", { scope: "col" }, words)),
  );

export const note = (...words) => html("p", { class: "quiet" }, words);

export const verdict = (isGood, ...words) =>
  html(
    "p",
    { class: classes("verdict", isGood ? "good" : "bad") },
    html(
      "span",
      { role: "img", "aria-label": isGood ? "Good:" : "Problem:" },
      icon(isGood ? "circle-check" : "triangle-alert"),
    ),
    html("span", {}, words),
  );

/** @param {Verdict} judged */
export const drawVerdict = ({ is_good, text }) => verdict(is_good, text);

export const toggle = (label, isOn, click, attributes = {}) =>
  button(label, click, { "aria-pressed": isOn, ...attributes });

export const mainButton = (label, click, isEnabled = true) =>
  button(label, click, { class: "main", disabled: isEnabled ? null : "" });

// Builds a drop-down list. `choices` pairs each value with its label.
export function select(label, choices, value, set) {
  const options = choices.map(([each, words]) => html("option", { selected: each === value ? "" : null }, words));
  return html(
    "select",
    { "aria-label": label, change: ({ target }) => set(choices[target.selectedIndex][0]) },
    options,
  );
}

export const portrait = (kind, id, v) =>
  html("img", { class: "portrait", alt: "", src: fileUrl("portrait.jpg", { kind, id, v }) });

// Lays the page out as a stage with a panel beside it.
export function splitPage(stage, ...panel) {
  byId("page").className = "split";
  byId("page").replaceChildren(stage.element, html("div", { class: "panel" }, panel));
}

export const dayText = (isoDate) => new Date(`${isoDate}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

export const timeText = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// Returns an id for something that is about to be made, so that the server makes it once.
export const randomKey = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16);

export const slots = (count) => Array.from({ length: count }, () => html("div", { class: "slot" }));
