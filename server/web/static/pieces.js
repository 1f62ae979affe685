// Draws terrain, objectives and figures on the board.

import { classes, svg } from "./dom.js";
import { placeNames } from "./names.js";
import { distance, labelOf, MM_PER_INCH, reachOf } from "./plan.js";
import { drawShapes } from "./shapes.js";

export const FINGER_PIXELS = 22;

// Draws a piece from its `shapes`. Its name keeps clear of the `occupied` points, and is left out if that is null.
export const drawPiece = (plan, { shapes = [] }, occupied, attributes = {}) =>
  svg("g", { ...attributes, class: classes("terrain", attributes.class) }, drawShapes(plan, shapes, occupied));

// Gives the point at which an objective's drawing stands.
export const placeOf = (objective) => objective.shapes[0].at;

// Draws the objective markers, and the miniatures that are not where a figure is.
export function drawLoose(plan, objectives, miniatures) {
  const touchTarget = () => svg("circle", { class: "target", r: FINGER_PIXELS * plan.pixel });
  const marker = (objective) =>
    svg(
      "g",
      { "data-objective": objective.id, tabindex: 0, role: "button", "aria-label": objective.name },
      plan.at(placeOf(objective), touchTarget()),
      drawShapes(plan, objective.shapes),
    );
  const stray = (miniature) =>
    svg(
      "g",
      { "data-miniature": miniature.id },
      touchTarget(),
      plan.base(miniature, { class: "stray" }),
      miniature.tab &&
        plan.text([0, reachOf(miniature) + 0.75 * plan.fontSize], `spare ${miniature.tab}`, { size: 0.8 }),
    );
  return [objectives.map(marker), miniatures.map((each) => plan.at(each.at, stray(each)))];
}

export function notesOn(figure, badges) {
  const height = figure.elevation > 0.15 && `${Number(figure.elevation.toFixed(1))}" up`;
  return [
    height,
    ...badges,
    figure.seen === false && figure.miniature && !figure.suppressed && (figure.lifted ? "lifted off" : "not seen"),
  ].filter(Boolean);
}

// Draws an enemy's spikes, so that the sides differ in shape as well as colour.
function drawSpikes(plan, figure) {
  const reach = reachOf(figure);
  const [root, half] = [reach + plan.pixel, Math.max(0.3 * Math.min(reach, 0.5), 4 * plan.pixel)];
  const d = `M${root} ${-half}L${root + 1.5 * half} 0L${root} ${half}Z`;
  const [width, length] = Array.isArray(figure.base_mm) ? figure.base_mm : [1, 1];
  const corner = (Math.atan2(length, width) * 180) / Math.PI;
  const turn = Array.isArray(figure.base_mm) ? 90 * plan.turn - figure.heading : 0;
  return [corner, 180 - corner, 180 + corner, -corner].map((angle) =>
    svg("path", { class: "spike", d, transform: `rotate(${angle + turn})` }),
  );
}

// Draws a chevron that shows which way a hull faces.
export function drawNose(plan, { base_mm, heading }) {
  const [half, front] = base_mm.map((side) => side / 2 / MM_PER_INCH);
  const d = `M${-0.6 * half} ${0.7 * half - front}L0 ${0.1 * half - front}L${0.6 * half} ${0.7 * half - front}`;
  return svg("path", { class: "nose", d, transform: `rotate(${90 * plan.turn - heading})` });
}

// Each figure of a unit is tied to the nearest of those before it, so that a squad reads as one thing.
export function drawTies(plan, figures) {
  const units = new Map();
  for (const figure of figures.filter(({ unit }) => unit))
    units.set(figure.unit, [...(units.get(figure.unit) ?? []), figure]);
  return [...units.values()].flatMap(([first, ...rest]) => {
    const [tied, ties] = [[first], []];
    while (rest.length > 0) {
      const pairs = tied.flatMap((one) => rest.map((other) => [one, other, distance(one.at, other.at)]));
      const [one, other, apart] = pairs.sort((a, b) => a[2] - b[2])[0];
      const edge = (from, to) => from.at.map((along, axis) => along + ((to.at[axis] - along) * reachOf(from)) / apart);
      if (apart > 0)
        ties.push(svg("path", { class: `tie ${one.side}`, d: plan.path([edge(one, other), edge(other, one)]) }));
      tied.push(...rest.splice(rest.indexOf(other), 1));
    }
    return ties;
  });
}

// Gives the path of a line from a base to its name, if the name has had to go further off.
function pointer([x, y], height, reach, fontSize) {
  const [end, isFar] = [y - (Math.sign(y) * height) / 2, Math.abs(y) - height / 2 > reach + 0.6 * fontSize];
  return isFar ? `M0 ${Math.sign(y) * reach}L${x} ${end}` : "";
}

// Each figure keeps its element, so that it glides from place to place. Gives the boxes of their names.
export function drawFigures(plan, layer, { table, badges, captions, selected, acting, ready }) {
  const old = new Map([...layer.children].map((element) => [element.dataset.id, element]));
  const captionOf = ({ id }) => captions[id];
  // Of a squad's figures, only the one that bears its name says how high it stands and whether it is seen.
  const footnote = (figure) => (captionOf(figure) ? notesOn(figure, badges[figure.id]) : badges[figure.id]).join(" · ");
  const names = placeNames(plan, table.figures, (figure) => [captionOf(figure), footnote(figure)].filter(Boolean));
  for (const [index, figure] of table.figures.entries()) {
    const element =
      old.get(figure.id) ?? layer.appendChild(svg("g", { "data-id": figure.id, role: "button", tabindex: 0 }));
    old.delete(figure.id);
    const [x, y] = plan.toScreen(figure.at);
    const reach = reachOf(figure);
    const notes = notesOn(figure, badges[figure.id]);
    element.style.transform = `translate(${x}px, ${y}px)`;
    element.setAttribute(
      "aria-label",
      [labelOf(figure), figure.side, ...(figure.suppressed ? ["suppressed"] : []), ...notes].join(", "),
    );
    element.setAttribute(
      "class",
      classes(
        "figure",
        figure.side,
        figure.seen === false && "unseen",
        figure.suppressed && "suppressed",
        figure.id === selected && "selected",
        figure.id === acting && "acting",
        ready.includes(figure.id) && "ready",
      ),
    );
    const { at, height } = names[index];
    const line = (number) => [at[0] - x, at[1] - y - height / 2 + (number + 0.55) * plan.fontSize];
    element.replaceChildren(
      svg("circle", { class: "target", r: Math.max(reach + 0.15, FINGER_PIXELS * plan.pixel) }),
      svg("path", { class: "pointer", d: pointer([at[0] - x, at[1] - y], height, reach, plan.fontSize) }),
      plan.base(figure, { class: "base" }),
      ...(figure.side === "enemy" ? drawSpikes(plan, figure) : []),
      ...(Array.isArray(figure.base_mm) && figure.unit ? [drawNose(plan, figure)] : []),
      ...(figure.suppressed ? [svg("path", { class: "lying", d: `M${-1.3 * reach} 0H${1.3 * reach}` })] : []),
      plan.text([0, 0], figure.sign ?? "", { class: "haloed sign", size: Math.min(0.9, reach / plan.fontSize) }),
      plan.text(line(0), captionOf(figure) ?? "", { class: "haloed name" }),
      plan.text(line(captionOf(figure) ? 1 : 0), footnote(figure), { size: 0.8 }),
    );
  }
  for (const element of old.values()) element.remove();
  return names;
}
