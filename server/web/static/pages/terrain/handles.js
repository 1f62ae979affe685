// The piece that is being edited, on the table, with what a finger can take hold of.

import { classes, svg } from "../../dom.js";
import { drawPiece, FINGER_PIXELS } from "../../pieces.js";
import { distance, MM_PER_INCH } from "../../plan.js";
import {
  bearing,
  between,
  edgesOf,
  keptInside,
  leftOf,
  minus,
  nearestOnOutline,
  plus,
  signedArea,
  towards,
  withEdgeMoved,
} from "./geometry.js";
import { Face, wallEdges } from "./walls.js";

// Lists a handle for each point of the list that `points()` gives, which is a new one at each step of a drag.
const looseHandles = (points, kind, label, fewest) =>
  points().map((at, index) => ({
    kind,
    label: `${label} ${index + 1}`,
    at,
    drag: (by) => (points()[index] = plus(at, by)),
    erase: () => points().length > fewest && points().splice(index, 1),
  }));

const edgeHandles = (outline, plan, label, pull) =>
  edgesOf(outline)
    .map((ends, edge) => ({
      ends,
      kind: "edge",
      label: `${label} ${edge + 1}`,
      at: between(...ends),
      drag: (by) => pull(withEdgeMoved(outline, edge, by)),
    }))
    .filter(({ ends }) => distance(...ends) > 3 * FINGER_PIXELS * plan.pixel);

function floorHandles({ draft, shaping }, plan) {
  const floor = () => draft.floors[shaping];
  return [
    ...edgeHandles(floor().outline, plan, "Floor's edge", (corners) => (floor().outline = corners)),
    ...looseHandles(() => floor().outline, "corner", "Floor's corner", 3),
  ];
}

// Lists the piece's handles. Each has `drag(by, to)`, and `erase()` if it can go.
function handlesOf(editor, plan) {
  if (editor.shaping !== null) return floorHandles(editor, plan);
  const { draft } = editor;
  const { outline, piece, middle } = draft;
  const openings = piece.openings.map((gap, index) => ({
    kind: "opening",
    label: `${gap.kind} ${index + 1}`,
    at: between(...openingOf(editor, gap)[1]),
    drag: (by) => (draft.openings[index].at = nearestOnOutline(outline, plus(between(gap.from, gap.to), by)).at),
    erase: () => draft.openings.splice(index, 1),
  }));
  const [x, y] = plan.toScreen(middle);
  const highest = Math.min(...outline.map((corner) => plan.toScreen(corner)[1]), y);
  const held = plan.toTable([x, highest - 2 * FINGER_PIXELS * plan.pixel]);
  const turn = (_, to) => draft.turn(bearing(middle, to) - bearing(middle, held));
  return [
    ...edgeHandles(outline, plan, "Edge", (corners) => draft.pull(corners)),
    ...openings,
    ...(draft.canBeClimbed ? looseHandles(() => draft.ladders, "opening", "Ladder", 0) : []),
    ...(draft.highEdge === null ? looseHandles(() => draft.crest, "crest", "Hilltop corner", 1) : []),
    ...outline.map((at, index) => ({
      kind: "corner",
      label: `Corner ${index + 1}`,
      at,
      drag: (by) => draft.moveCorner(index, plus(at, by)),
      erase: () => draft.removeCorner(index),
    })),
    { kind: "turn", label: "Turn it", at: held, drag: turn },
  ];
}

// Finds the handle nearest to a touch. On a thin piece they overlap, so the topmost may be the wrong one.
export function nearest(handles, point, plan) {
  const near = handles.filter(({ at }) => distance(at, point) <= FINGER_PIXELS * plan.pixel);
  const gap = ({ at, kind }) => distance(at, point) + (kind === "edge" ? 6 * plan.pixel : 0);
  return near.sort((a, b) => gap(a) - gap(b))[0];
}

// Gives the template and the ends of each standing stretch of a wall.
function stretchesOf(face, { low_wall }) {
  const { points, draft } = face;
  return points.slice(1).flatMap((end, index) => {
    const heights = [points[index][1], end[1]];
    const lowered = Math.max(...heights) <= low_wall ? "low-wall" : "broken-wall";
    const ends = [points[index], end].map(([along]) => face.onTheTable(along));
    const isStanding = Math.max(...heights) > 0 && distance(...ends) > 0;
    return isStanding ? [[Math.min(...heights) < draft.height ? lowered : "wall", ends]] : [];
  });
}

// Gives an opening's template and ends. One upstairs is set in from the wall, further for each storey.
function openingOf({ draft, style }, { kind, from, to, sill }) {
  const storey = draft.storeyAt(sill);
  const inwards = leftOf(towards(from, to)).map((part) => part * Math.sign(signedArea(draft.outline)));
  return [
    storey > 0 ? `upper-${kind}` : kind,
    [from, to].map((end) => plus(end, inwards, storey * style.storey_inset)),
  ];
}

// The server has not seen a piece that is being edited, so its points are put into the display list's templates here.
function drawingOf(editor) {
  const { draft, style } = editor;
  const { kind, outline, crest, openings, ladders, floors } = draft.piece;
  const through = (name, points) => ({ ...style.templates[name], lines: [points] });
  const walls = isRuined(draft) ? wallEdges(draft).flatMap((edge) => stretchesOf(new Face(draft, edge), style)) : [];
  const shapes = [
    through(kind, outline),
    ...floors.filter((floor) => floor.outline).map((floor) => through("floor", floor.outline)),
    ...walls.map((stretch) => through(...stretch)),
    ...(crest.length > 0 ? [through(crest.length === 2 ? "ridge" : "crest", crest)] : []),
    ...openings.map((opening) => through(...openingOf(editor, opening))),
    ...ladders.map((at) => ({ ...style.templates.ladder, at })),
  ];
  return { shapes };
}

const isRuined = ({ kind, piece }) => kind === "interior" && piece.walls.length > 0;

export const drawHandle = (plan, { kind, label, at }) =>
  plan.at(
    at,
    svg(
      "g",
      { class: `handle ${kind}`, tabindex: 0, role: "button", "aria-label": label },
      svg("circle", { class: "target", r: FINGER_PIXELS * plan.pixel }),
      svg("circle", { r: (kind === "edge" ? 5 : kind === "turn" ? 11 : 7) * plan.pixel }),
      kind === "turn" &&
        svg("use", { href: "#icon-rotate-cw", x: -7, y: -7, width: 14, height: 14, transform: `scale(${plan.pixel})` }),
    ),
  );

export function drawHandles(editor, plan) {
  const { draft, shaping } = editor;
  const tag = ({ tag, size_mm, at, turn, z }) => {
    const side = size_mm / MM_PER_INCH;
    const square = {
      x: -side / 2,
      y: -side / 2,
      width: side,
      height: side,
      transform: `rotate(${90 * plan.turn - turn})`,
    };
    const isOnThisLevel = Math.abs(z - draft.level) < 0.3;
    return plan.at(
      at,
      isOnThisLevel && svg("rect", { class: "anchor", ...square }),
      plan.text([0, side], `tag ${tag}`, { size: 0.8 }),
    );
  };
  const body = {
    class: classes("edited", isRuined(draft) && "ruined"),
    tabindex: 0,
    role: "button",
    "aria-label": "The whole piece",
  };
  return [
    drawPiece(plan, drawingOf(editor), null, body),
    draft.tags.map(tag),
    shaping !== null && svg("path", { class: "unfinished shaped", d: plan.path(draft.floors[shaping].outline, true) }),
    handlesOf(editor, plan).map((handle) => drawHandle(plan, handle)),
  ];
}

export function grabHandle(editor, plan, from, element) {
  const { draft, shaping } = editor;
  const handle = nearest(handlesOf(editor, plan), from, plan);
  const slideFloor = (by) => (draft.floors[shaping].outline = draft.floors[shaping].outline.map((at) => plus(at, by)));
  if (handle) return editor.drag((to) => handle.drag(minus(to, from), to));
  if (shaping !== null) return element.closest(".shaped") && editor.drag((to) => slideFloor(minus(to, from)));
  return element.closest(".edited") && editor.drag((to) => draft.shift(minus(to, from)));
}

export function applyTool(editor, plan, point) {
  const { draft, tool, floor, shaping } = editor;
  const { outline } = draft.floors[shaping] ?? draft;
  const { edge, at, gap } = nearestOnOutline(outline, point);
  const isOnAnEdge = gap <= 2 * FINGER_PIXELS * plan.pixel;
  const erasable = handlesOf(editor, plan).filter(({ erase }) => erase);
  if (tool === "erase") nearest(erasable, point, plan)?.erase();
  else if (tool === "ladder") draft.ladders.push(keptInside(outline, point));
  else if (!tool || !isOnAnEdge) return;
  else if (tool !== "corner") draft.addOpening(tool, point, floor);
  else if (shaping === null) draft.addCorner(edge, at);
  else outline.splice(edge + 1, 0, at);
}
