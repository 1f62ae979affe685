// Terrain and figures on the board.

import { classes, svg } from "./dom.js";
import { placeNames, shortened } from "./names.js";
import { distance, labelOf, middleOf, reachOf } from "./plan.js";

export const FINGER_PIXELS = 22;

export function drawTerrain(plan, table, withNames) {
  const lowestFirst = [...table.terrain].sort((a, b) => a.elevation + a.height - b.elevation - b.height);
  return lowestFirst.map((piece) => drawPiece(plan, piece, withNames && table.figures));
}

// Objective markers, and the miniatures that are not where a figure is.
export function drawLoose(plan, objectives, miniatures) {
  const grip = () => svg("circle", { class: "target", r: FINGER_PIXELS * plan.pixel });
  const marker = (objective) =>
    svg(
      "g",
      { "data-objective": objective.id, tabindex: 0, role: "button", "aria-label": labelOf(objective) },
      grip(),
      svg("path", {
        class: "objective",
        d: objective.carrier ? "M.6 -1l.3 .3l-.3 .3l-.3 -.3Z" : "M0 -.4L.4 0L0 .4L-.4 0Z",
      }),
      !objective.carrier && plan.text([0, 0.4 + plan.fontSize / 2], labelOf(objective), { size: 0.8 }),
    );
  const stray = (miniature) =>
    svg(
      "g",
      { "data-miniature": miniature.id },
      grip(),
      plan.base(miniature, { class: "stray" }),
      miniature.tab &&
        plan.text([0, reachOf(miniature) + 0.75 * plan.fontSize], `spare ${miniature.tab}`, { size: 0.8 }),
    );
  return [
    objectives.map((each) => plan.at(each.at, marker(each))),
    miniatures.map((each) => plan.at(each.at, stray(each))),
  ];
}

export function drawPiece(plan, piece, figuresToAvoid, attributes = {}) {
  const middle = middleOf(piece.outline);
  return svg(
    "g",
    { ...attributes, class: classes("terrain", piece.kind, attributes.class) },
    svg("path", { class: "footprint", d: plan.path(piece.outline, true) }),
    piece.crest.length > 0 &&
      svg("path", { class: piece.crest.length === 2 ? "ridge" : "crest", d: plan.path(piece.crest, true) }),
    piece.openings.map((gap) => svg("path", { class: gap.kind, d: plan.path([gap.from, gap.to]) })),
    piece.ladders.map((at) =>
      plan.at(
        at,
        svg("path", { class: "ladder", d: "M-.18 -.35v.7M.18 -.35v.7M-.18 -.18h.36M-.18 0h.36M-.18 .18h.36" }),
      ),
    ),
    figuresToAvoid &&
      piece.outline.some((corner) => distance(corner, middle) > 2 * plan.fontSize) &&
      figuresToAvoid.every(({ at }) => distance(at, middle) > 3 * plan.fontSize) &&
      plan.text(plan.toScreen(middle), shortened(labelOf(piece)), { size: 0.8 }),
  );
}

export function notesOn(figure, badges) {
  const height = figure.elevation > 0.15 && `${Number(figure.elevation.toFixed(1))}" up`;
  return [
    height,
    ...badges,
    figure.seen === false && figure.miniature && (figure.lifted ? "lifted off" : "not seen"),
  ].filter(Boolean);
}

// So that the sides differ in shape as well as colour.
function drawSpikes(reach, pixel) {
  const [root, half] = [reach + pixel, Math.max(0.3 * reach, 4 * pixel)];
  const d = `M${root} ${-half}L${root + 1.5 * half} 0L${root} ${half}Z`;
  return [45, 135, 225, 315].map((angle) => svg("path", { class: "spike", d, transform: `rotate(${angle})` }));
}

// Each figure keeps its element, so that it glides from place to place. Gives the boxes of their names.
export function drawFigures(plan, layer, { table, badges, selected, acting, ready }) {
  const old = new Map([...layer.children].map((element) => [element.dataset.id, element]));
  const names = placeNames(plan, table.figures, (figure) => (notesOn(figure, badges[figure.id]).length > 0 ? 2 : 1));
  for (const [index, figure] of table.figures.entries()) {
    const element =
      old.get(figure.id) ?? layer.appendChild(svg("g", { "data-id": figure.id, role: "button", tabindex: 0 }));
    old.delete(figure.id);
    const [x, y] = plan.toScreen(figure.at);
    const reach = reachOf(figure);
    const notes = notesOn(figure, badges[figure.id]);
    element.style.transform = `translate(${x}px, ${y}px)`;
    element.setAttribute("aria-label", [labelOf(figure), figure.side, ...notes].join(", "));
    element.setAttribute(
      "class",
      classes(
        "figure",
        figure.side,
        figure.seen === false && "unseen",
        figure.id === selected && "selected",
        figure.id === acting && "acting",
        ready.includes(figure.id) && "ready",
      ),
    );
    const { at, height } = names[index];
    const line = (number) => [at[0] - x, at[1] - y - height / 2 + (number + 0.55) * plan.fontSize];
    element.replaceChildren(
      svg("circle", { class: "target", r: Math.max(reach + 0.15, FINGER_PIXELS * plan.pixel) }),
      plan.base(figure, { class: "base" }),
      ...(figure.side === "enemy" ? drawSpikes(reach, plan.pixel) : []),
      plan.text(line(0), shortened(labelOf(figure)), { class: "haloed name" }),
      plan.text(line(1), notes.join(" · "), { size: 0.8 }),
    );
  }
  for (const element of old.values()) element.remove();
  return names;
}
