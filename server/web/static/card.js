// The chosen figure: its profile, weapons, markers and shots.

import { button, html } from "./dom.js";
import { linesOf } from "./marks.js";

export function drawCard(title, inspection, controls, shots, on) {
  const stat = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const weapon = ([name, summary]) =>
    button([name, html("small", {}, summary)], () => on.pickWeapon(name), {
      "aria-pressed": name === inspection.weapon,
    });
  const key = (words) => html("span", { class: words }, words);
  return [
    title,
    html("dl", {}, Object.entries(inspection.profile).map(stat)),
    html("div", { class: "row weapons" }, Object.entries(inspection.weapons).map(weapon)),
    controls,
    html("p", { class: "row legend quiet" }, ["open", "cover", "hidden"].map(key)),
    shots,
  ];
}

export function drawShots(inspection, names, chosenLine, on) {
  const shot = (line) => {
    const detail = html("span", { class: "quiet" }, line.detail, line.close_call && ", close call");
    const attributes = { class: `shot ${line.role}`, "aria-pressed": line.target === chosenLine?.target };
    return button(
      [names[line.target], detail, html("b", {}, line.label || "–")],
      () => on.tapLine(line.target),
      attributes,
    );
  };
  return html("div", { class: "shots" }, linesOf(inspection.marks).map(shot));
}

export function drawControls(figure, controls, on) {
  const control = ({ field, label, value, choices }) => {
    const adjust = (change) => on.adjust(figure.id, field, change);
    if (typeof value === "boolean") return button(label, () => adjust((old) => !old), { "aria-pressed": value });
    if (choices.length > 0) {
      const options = choices.map((choice) => html("option", { selected: choice === value ? "" : null }, choice));
      return html("select", { "aria-label": label, change: ({ target }) => adjust(() => target.value) }, options);
    }
    const fewer = button("−", () => adjust((old) => Math.max(0, old - 1)), {
      "aria-label": `Less ${label}`,
      disabled: value > 0 ? null : "",
    });
    const more = button("+", () => adjust((old) => old + 1), { "aria-label": `More ${label}` });
    return html("div", { class: "row counter" }, fewer, `${label} ${value}`, more);
  };
  const takeOff = button("Take off", () => on.act("take-off", { figure: figure.id }));
  return html("div", { class: "row controls" }, controls.map(control), takeOff);
}
