// The piece that is being edited, on the table, with what a finger can take hold of.

import { svg } from "../../dom.js";
import { drawPiece, FINGER_PIXELS } from "../../pieces.js";
import { distance, MM_PER_INCH } from "../../plan.js";
import { bearing, between, edgesOf, keptInside, minus, nearestOnOutline, plus } from "./geometry.js";

// Lists the piece's handles. Each has `drag(by, to)`, and `erase()` if it can go.
function handlesOf(draft, plan) {
  const { outline, piece, middle } = draft;
  const loose = (points, kind, label, fewest) =>
    points.map((at, index) => ({
      kind,
      label: `${label} ${index + 1}`,
      at,
      drag: (by) => (points[index] = plus(at, by)),
      erase: () => points.length > fewest && points.splice(index, 1),
    }));
  const edges = edgesOf(outline)
    .map((ends, edge) => ({
      ends,
      kind: "edge",
      label: `Edge ${edge + 1}`,
      at: between(...ends),
      drag: (by) => draft.moveEdge(edge, ends, by),
    }))
    .filter(({ ends }) => distance(...ends) > 3 * FINGER_PIXELS * plan.pixel);
  const openings = piece.openings.map(({ kind, from, to }, index) => ({
    kind: "opening",
    label: `${kind} ${index + 1}`,
    at: between(from, to),
    drag: (by) => (draft.openings[index].at = plus(between(from, to), by)),
    erase: () => draft.openings.splice(index, 1),
  }));
  const [x, y] = plan.toScreen(middle);
  const highest = Math.min(...outline.map((corner) => plan.toScreen(corner)[1]), y);
  let held = plan.toTable([x, highest - 2 * FINGER_PIXELS * plan.pixel]);
  const turn = (_, to) => draft.turn(bearing(middle, to) - bearing(middle, held), (held = to));
  return [
    ...edges,
    ...openings,
    ...(draft.canBeClimbed ? loose(draft.ladders, "opening", "Ladder", 0) : []),
    ...(draft.highEdge === null ? loose(draft.crest, "crest", "Hilltop corner", 1) : []),
    ...loose(outline, "corner", "Corner").map((handle, index) => ({
      ...handle,
      erase: () => draft.removeCorner(index),
    })),
    { kind: "turn", label: "Turn it", at: held, drag: turn },
  ];
}

// Finds the handle nearest to a touch. On a thin piece they overlap, so the topmost may be the wrong one.
function nearest(handles, point, plan) {
  const near = handles.filter(({ at }) => distance(at, point) <= FINGER_PIXELS * plan.pixel);
  const gap = ({ at, kind }) => distance(at, point) + (kind === "edge" ? 6 * plan.pixel : 0);
  return near.sort((a, b) => gap(a) - gap(b))[0];
}

// The server has not seen a piece that is being edited, so its points are put into the display list's templates here.
function drawingOf({ kind, outline, crest, openings, ladders }, templates) {
  const through = (name, points) => ({ ...templates[name], lines: [points] });
  const shapes = [
    through(kind, outline),
    ...(crest.length > 0 ? [through(crest.length === 2 ? "ridge" : "crest", crest)] : []),
    ...openings.map((opening) => through(opening.kind, [opening.from, opening.to])),
    ...ladders.map((at) => ({ ...templates.ladder, at })),
  ];
  return { shapes };
}

export function drawHandles(draft, plan, templates) {
  const handle = ({ kind, label, at }) =>
    plan.at(
      at,
      svg(
        "g",
        { class: `handle ${kind}`, tabindex: 0, role: "button", "aria-label": label },
        svg("circle", { class: "target", r: FINGER_PIXELS * plan.pixel }),
        svg("circle", { r: (kind === "edge" ? 5 : kind === "turn" ? 11 : 7) * plan.pixel }),
        kind === "turn" && plan.text([0, 0], "↻", { class: null }),
      ),
    );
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
  const body = { class: "edited", tabindex: 0, role: "button", "aria-label": "The whole piece" };
  return [
    drawPiece(plan, drawingOf(draft.piece, templates), null, body),
    draft.tags.map(tag),
    handlesOf(draft, plan).map(handle),
  ];
}

export function grabHandle(draft, plan, from, element, changed) {
  const handle = nearest(handlesOf(draft, plan), from, plan);
  if (!handle && !element.closest(".edited")) return null;
  let last = from;
  const move = (to) => {
    if (handle) handle.drag(minus(to, from), to);
    else draft.shift(minus(to, last));
    last = to;
    changed();
  };
  return { move, cancel: () => last !== from && move(from) };
}

export function applyTool(draft, plan, tool, point, floor) {
  const { edge, at, gap } = nearestOnOutline(draft.outline, point);
  const isOnAWall = gap <= 2 * FINGER_PIXELS * plan.pixel;
  const erasable = handlesOf(draft, plan).filter(({ erase }) => erase);
  if (tool === "erase") nearest(erasable, point, plan)?.erase();
  else if (tool === "ladder") draft.ladders.push(keptInside(draft.outline, point));
  else if (tool === "corner" && isOnAWall) draft.addCorner(edge, at);
  else if (tool && isOnAWall) draft.addOpening(tool, point, floor);
}
