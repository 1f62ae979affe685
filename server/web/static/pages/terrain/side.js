// One wall seen from outside, with rulers, a figure for scale, and what a finger can take hold of.

import { classes, svg } from "../../dom.js";
import { FINGER_PIXELS } from "../../pieces.js";
import { distance } from "../../plan.js";
import { notify } from "../commands.js";
import { between, minus, nearestOnOutline, plus, rectangle } from "./geometry.js";
import { drawHandle, nearest } from "./handles.js";
import { MAX_POINTS } from "./tops.js";
import { clamp } from "./walls.js";

const FIGURE_HEIGHT = 1.25;
const ROOM_FOR_THE_FIGURE = 1.2;
// Half of a figure on its base, one unit tall, from the top of its head down.
const HALF_A_FIGURE = [
  [0.04, 1],
  [0.08, 0.95],
  [0.08, 0.88],
  [0.045, 0.83],
  [0.17, 0.78],
  [0.23, 0.46],
  [0.16, 0.45],
  [0.12, 0.66],
  [0.11, 0.48],
  [0.15, 0.08],
  [0.36, 0.08],
  [0.39, 0],
  [0, 0],
  [0, 0.08],
  [0.05, 0.08],
  [0, 0.42],
];
const FIGURE = [...HALF_A_FIGURE, ...HALF_A_FIGURE.map(([x, y]) => [-x, y]).reverse()];
const [MARGIN_PIXELS, SNAP_PIXELS, LABEL_PIXELS, LABEL_GAP_PIXELS] = [44, 6, 12, 32];
const REACHES_THE_WALL = 0.25;

// Fits the stage to the wall, and gives the plan to draw by.
export function frameSide(stage, { draft, face }) {
  const size = [face.length + ROOM_FOR_THE_FIGURE, Math.max(draft.height, FIGURE_HEIGHT)];
  const { width, height } = stage.svg.getBoundingClientRect();
  const pixel = Math.max(...[width, height].map((room, axis) => size[axis] / Math.max(room - 2 * MARGIN_PIXELS, 1)));
  return stage.frame(size, null, { turn: 0, margin: MARGIN_PIXELS * pixel });
}

// Gives the function that settles a point on the nearest floor or other point, or else on a round length.
function snapping({ draft, units }, plan, others) {
  const step = units.name === "cm" ? 0.1 / units.perInch : 0.05;
  const marks = [others.map(([along]) => along), [...draft.storeys, draft.height, ...others.map(([, up]) => up)]];
  return (point) =>
    point.map((value, axis) => {
      const near = marks[axis].filter((mark) => Math.abs(mark - value) < SNAP_PIXELS * plan.pixel);
      return near.sort((a, b) => Math.abs(a - value) - Math.abs(b - value))[0] ?? Math.round(value / step) * step;
    });
}

// Lists the wall's handles, in the form that the view from above has them.
function handlesOf(editor, plan) {
  const { draft, face } = editor;
  const { points } = face;
  const snapBeside = (...held) =>
    snapping(
      editor,
      plan,
      points.filter((_, index) => !held.includes(index)),
    );
  const corners = points.map((at, index) => ({
    kind: "corner",
    label: `Point ${index + 1}`,
    at,
    drag: (by) => face.movePoint(index, snapBeside(index)(plus(at, by))),
    erase: index > 0 && index < points.length - 1 && (() => face.removePoint(index)),
  }));
  const stretches = points.slice(1).map((end, index) => {
    const start = points[index];
    const drag = (by) => {
      const rise = snapBeside(index, index + 1)(plus(start, by))[1] - start[1];
      [start, end].forEach((point, step) => face.movePoint(index + step, plus(point, [0, rise])));
    };
    const isLong = end[0] - start[0] > 3 * FINGER_PIXELS * plan.pixel;
    return isLong && { kind: "edge", label: `Stretch ${index + 1}`, at: between(start, end), drag };
  });
  const openings = face.openings.map(({ kind, index, left, right, sill, top }) => ({
    kind: "opening",
    label: `${kind} ${index + 1}`,
    at: [(left + right) / 2, (sill + top) / 2],
    drag: (by) => {
      const [along, up] = snapping(editor, plan, [])(plus([left, sill], by));
      const storeys = draft.storeyAt(sill + by[1] + (top - sill) / 2) - draft.storeyAt((sill + top) / 2);
      const floor = draft.storeys[draft.storeyAt(sill) + storeys] ?? sill;
      const lifted = kind === "window" ? clamp(up, 0, Math.max(draft.height - top + sill, 0)) : storeys ? floor : sill;
      face.slideOpening(index, along);
      if (lifted !== sill) Object.assign(draft.openings[index], { sill: lifted, top: top + lifted - sill });
    },
    erase: () => draft.openings.splice(index, 1),
  }));
  return [...stretches.filter(Boolean), ...openings, ...corners];
}

export function grabSide(editor, plan, from) {
  const handle = nearest(handlesOf(editor, plan), from, plan);
  return handle && editor.drag((to) => handle.drag(minus(to, from)));
}

export function tapSide(editor, plan, point) {
  const { draft, face, tool } = editor;
  const erasable = handlesOf(editor, plan).filter(({ erase }) => erase);
  const inside = [clamp(point[0], 0, face.length), clamp(point[1], 0, draft.height)];
  if (!tool || distance(point, inside) > FINGER_PIXELS * plan.pixel) return;
  if (tool === "erase") nearest(erasable, point, plan)?.erase();
  else if (tool === "point") addPoint(face, snapping(editor, plan, face.points)(inside));
  else {
    draft.addOpening(tool, face.onTheTable(inside[0]), draft.storeyAt(inside[1]));
    face.slideOpening(draft.openings.length - 1, inside[0] - draft.openings.at(-1).width / 2);
  }
}

export function addPoint(face, point) {
  if (face.points.length < MAX_POINTS) face.addPoint(point);
  else notify(`The top of a wall has at most ${MAX_POINTS} points.`);
}

const label = (plan, at, words, attributes = {}) =>
  plan.text(plan.toScreen(at), words, { size: (LABEL_PIXELS * plan.pixel) / plan.fontSize, ...attributes });

// Draws a ruler along the foot of the wall and another up its left side, with their lines across it.
function drawRulers({ draft, face, units }, plan) {
  const size = [face.length, draft.height];
  const every = [0.5, 1, 2, 5, 10, 20, 50].find((step) => step / units.perInch > LABEL_GAP_PIXELS * plan.pixel) ?? 100;
  return [0, 1].map((axis) => {
    const at = (along, across) => (axis ? [across, along] : [along, across]);
    const count = Math.floor((2 * size[axis] * units.perInch) / every + 0.001);
    return Array.from({ length: count + 1 }, (_, tick) => {
      const [along, isNumbered] = [(tick * every) / 2 / units.perInch, tick % 2 === 0];
      const words = tick === 2 && axis === 0 ? units.text(along) : `${units.number(along)}`;
      return [
        isNumbered && svg("path", { class: "grid", d: plan.path([at(along, 0), at(along, size[1 - axis])]) }),
        svg("path", { class: "tick", d: plan.path([at(along, 0), at(along, (isNumbered ? -10 : -5) * plan.pixel)]) }),
        isNumbered && label(plan, at(along, (axis ? -27 : -21) * plan.pixel), words, { class: "reading" }),
      ];
    });
  });
}

// Draws each floor across the part of the wall that it lies behind. One that does not reach this wall is dashed.
function drawFloors({ draft, face }, plan) {
  return draft.piece.floors.map((_, index) => {
    const { height, outline } = draft.floors[index];
    const corners = outline ?? draft.outline;
    const places = corners.map((corner) => clamp(face.along(corner), 0, face.length));
    const [left, right] = [Math.min(...places), Math.max(...places)];
    const reaches = corners.some((corner) => nearestOnOutline([face.left, face.right], corner).gap < REACHES_THE_WALL);
    return [
      svg("path", {
        class: classes("storey", !reaches && "behind"),
        d: plan.path([left, right].map((x) => [x, height])),
      }),
      label(plan, [left + 30 * plan.pixel, height + 11 * plan.pixel], `Floor ${index + 1}`, {
        class: "haloed regular",
      }),
    ];
  });
}

export function drawSide(editor, plan) {
  const { draft, face, units } = editor;
  const shape = (name, points) => svg("path", { class: name, d: plan.path(points, true) });
  const opening = ({ kind, left, right, sill, top }) =>
    shape(classes(kind, draft.storeyAt(sill) > 0 && "upper"), rectangle([left, sill], [right, top]));
  const stand = face.length + 0.6 * ROOM_FOR_THE_FIGURE;
  const number = (at, index) => label(plan, plus(at, [0, 18 * plan.pixel]), `${index + 1}`, { class: "haloed number" });
  return svg(
    "g",
    { class: "side" },
    drawRulers(editor, plan),
    shape("full-height", rectangle([0, 0], [face.length, draft.height])),
    shape("masonry", [[0, 0], ...face.points, [face.length, 0]]),
    face.openings.map(opening),
    drawFloors(editor, plan),
    svg("path", { class: "tick", d: plan.path([0, face.length + ROOM_FOR_THE_FIGURE].map((x) => [x, 0])) }),
    shape(
      "scale-figure",
      FIGURE.map((point) => plus([stand, 0], point, FIGURE_HEIGHT)),
    ),
    label(plan, [stand, FIGURE_HEIGHT + 12 * plan.pixel], units.text(FIGURE_HEIGHT), { class: "reading" }),
    svg("path", { class: "top", d: plan.path(face.points) }),
    face.points.map(number),
    handlesOf(editor, plan).map((handle) => drawHandle(plan, handle)),
  );
}
