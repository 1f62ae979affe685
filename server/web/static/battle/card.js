// The chosen figure: its profile, weapons, markers and shots.

import { bullets, button, html, iconButton, repeating } from "../dom.js";

/** @import { Control, FigureDrawing, FigureInspection, FigureStatus, Line } from "views" */

/**
 * @param {{
 *   figure: FigureDrawing, figures: FigureDrawing[], inspection: FigureInspection, status: FigureStatus, target: string,
 *   look?: Element, picture?: Element
 * }} shown
 */
export function drawCard({ figure, figures, inspection, status, target, look = null, picture = null }, on) {
  const close = iconButton("Close", "x", () => on.select(null), { class: "plain" });
  const name = html("h2", { class: figure.side }, figure.name);
  const stat = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const weapon = ([name, summary]) =>
    button([name, html("small", {}, summary)], () => on.pickWeapon(name), {
      "aria-pressed": name === inspection.weapon,
    });
  const key = (words) => html("span", { class: words }, words);
  return [
    html(
      "div",
      { class: "row title" },
      picture,
      name,
      html("span", { class: "quiet" }, figure.notes.join(" · ")),
      close,
    ),
    html("dl", {}, Object.entries(inspection.profile).map(stat)),
    html("div", { class: "row weapons" }, Object.entries(inspection.weapons).map(weapon)),
    inspection.notes.map((note) => html("p", { class: "quiet" }, note)),
    status && drawControls(figure, status, on),
    html("p", { class: "row legend quiet" }, ["open", "cover", "hidden"].map(key)),
    drawShots(inspection, figures, target, look, on),
  ];
}

/** @param {FigureInspection} inspection @param {FigureDrawing[]} figures */
function drawShots(inspection, figures, target, look, on) {
  /** @param {Line} line */
  const shot = (line) => {
    const isChosen = line.target === target;
    const name = figures.find(({ id }) => id === line.target)?.name ?? line.target;
    const detail = html("span", { class: "quiet" }, line.detail, line.close_call && ", close call");
    const attributes = { class: `shot ${line.role}`, "aria-pressed": isChosen };
    const row = button([name, detail, html("b", {}, line.label || "–")], () => on.tapLine(line.target), attributes);
    return [row, isChosen && [look, bullets(line.reasons)]];
  };
  const lines = inspection.marks.filter((mark) => mark.shape === "line");
  const chosenFirst = [
    ...lines.filter((line) => line.target === target),
    ...lines.filter((line) => line.target !== target),
  ];
  return html("div", { class: "shots" }, chosenFirst.map(shot));
}

/** @param {FigureDrawing} figure @param {FigureStatus} status */
function drawControls(figure, { controls, storeys }, on) {
  /** @param {Control} control */
  const control = ({ field, label, value, choices = [] }) => {
    const adjust = (change) => on.adjust(figure.id, field, change);
    if (typeof value === "boolean") return button(label, () => adjust((old) => !old), { "aria-pressed": value });
    if (choices.length > 0) {
      const options = choices.map((choice) => html("option", { selected: choice === value ? "" : null }, choice));
      return html("select", { "aria-label": label, change: ({ target }) => adjust(() => target.value) }, options);
    }
    const fewer = iconButton(`Less ${label}`, "minus", () => adjust((old) => Math.max(0, old - 1)), {
      ...repeating(`Less ${label}`),
      disabled: value > 0 ? null : "",
    });
    const more = iconButton(`More ${label}`, "plus", () => adjust((old) => old + 1), repeating(`More ${label}`));
    return html("div", { class: "row counter" }, fewer, `${label} ${value}`, more);
  };
  return html(
    "div",
    { class: "row controls" },
    controls.map(control),
    storeys.map(({ label, action, fields }) => button(label, () => on.act(action, fields))),
    button("Edit", () => on.openForm("figure", figure.id)),
    button("Casualty", () => on.act("take-off", { figure: figure.id })),
    button("Remove", () => on.act("take-off", { figure: figure.id, is_a_casualty: false })),
  );
}
