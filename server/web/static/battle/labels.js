// Decides which of the board's captions matter most, and has those placed first.

import { CaptionLayout } from "../captions.js";
import { RING_PIXELS } from "../pieces.js";
import { distance } from "../plan.js";

/** @import { Drawing, FigureDrawing } from "views" */

const ORDER = ["line", "ghost", "cross", "figure", "objective", "trail", "zone", "miniature", "no-shot", "terrain"];
const STEP = 0.6;
const ACTING = { colour: "ground", fill: "text" };

// Gives a map from each drawing to its caption, which is null if there is no room for it.
/** @param {FigureDrawing[]} figures @param {Drawing[]} others */
export function placeLabels(plan, figures, others, { selected, chosen, acting, ready }) {
  // A selected figure has a line to every enemy, and none of them is yet its target.
  const isAimed = (mark) => mark.kind === "line" && (!selected || mark.id === chosen || mark.roles.includes("chosen"));
  const shots = others.filter(isAimed);
  const isShotAt = (figure) =>
    shots.some((shot) => shot.id === figure.id || distance(lineOf(shot)[1], figure.at) <= figure.radius);
  const involved = figures.filter((figure) => [acting, selected].includes(figure.id) || isShotAt(figure));
  // A squad's name is on one of its figures, which need not be the one that is involved.
  const isEssential = (drawing) =>
    drawing.kind === "figure"
      ? involved.some(({ id, unit }) => id === drawing.id || (unit && unit === drawing.unit))
      : drawing.kind === "line" && drawing.id === chosen;
  const rank = (drawing) => {
    if (drawing.kind === "figure" && drawing.id === acting) return -2;
    if (isEssential(drawing)) return -1;
    return ORDER.indexOf(drawing.roles.includes("no-shot") ? "no-shot" : drawing.kind);
  };

  const isRinged = ({ kind, id }) => kind === "figure" && [acting, selected, ...ready].includes(id);
  const reach = (drawing) => drawing.radius + (isRinged(drawing) ? (RING_PIXELS + 2) * plan.pixel : 0);
  const drawings = [...figures, ...others];
  const bases = drawings.map((drawing) => ({ ...drawing, radius: reach(drawing) }));
  const layout = new CaptionLayout(plan, [...bases, ...others.filter(({ kind }) => kind === "trail").flatMap(stepsOf)]);
  const place = (drawing) =>
    layout.place(drawing, {
      isEssential: isEssential(drawing),
      ...(isRinged(drawing) && { clearance: reach(drawing) }),
      ...(rank(drawing) === -2 && ACTING),
    });
  return new Map(drawings.sort((a, b) => rank(a) - rank(b)).map((drawing) => [drawing, place(drawing)]));
}

/** @param {Drawing} mark */
const lineOf = ({ shapes }) => shapes.find((each) => each.shape === "path").lines[0];

// Gives points along a route, as small bases, so that no caption hides it.
/** @param {Drawing} trail */
const stepsOf = (trail) =>
  lineOf(trail).flatMap((end, leg, line) => {
    const start = line[leg - 1] ?? end;
    const length = Math.ceil(distance(start, end) / STEP);
    const along = (step) => start.map((from, axis) => from + ((end[axis] - from) * step) / length);
    return Array.from({ length }, (_, step) => ({ ...trail, at: along(step), radius: STEP / 4 }));
  });
