// Small pictures of terrain pieces.

import { svg } from "../../dom.js";
import { middleOf } from "../../plan.js";
import { portrait } from "../widgets.js";
import { TerrainDraft } from "./draft.js";
import { rectangle, turned } from "./geometry.js";
import { drawLook, lookOf } from "./looks.js";
import { isMissing } from "./tops.js";
import { Face, wallEdges } from "./walls.js";

/** @import { KitTerrain, TerrainView } from "views" */

const [TURN, TILT] = [-0.5, 0.5];
const MARGIN = 0.2;

function project(point, height) {
  const [x, y] = turned(point, [0, 0], TURN);
  return [x, -y * Math.sin(TILT) - height * Math.cos(TILT)];
}

// Draws a piece's walls and floors, seen from above and to the right.
export function drawWallsThumbnail(draft) {
  const flat = (outline, height) => [outline.map((corner) => project(corner, height))];
  const wall = (face) => {
    const holes = face.openings.map(({ left, right, sill, top }) => rectangle([left, sill], [right, top]));
    const rings = [[[0, 0], ...face.points, [face.length, 0]], ...holes].map((ring) =>
      ring.map(([along, height]) => project(face.onTheTable(along), height)),
    );
    const [left, right] = [face.left, face.right].map((end) => project(end, 0));
    return { part: "wall", rings, isNear: left[0] < right[0], depth: middleOf([left, right])[1] };
  };
  const walls = wallEdges(draft)
    .filter((edge) => !isMissing(draft.tops[edge]))
    .map((edge) => wall(new Face(draft, edge)))
    .sort((a, b) => a.depth - b.depth);
  const parts = [
    { part: "ground", rings: flat(draft.outline, 0) },
    ...walls.filter(({ isNear }) => !isNear),
    ...draft.floors.map(({ outline, height }) => ({ part: "floor", rings: flat(outline ?? draft.outline, height) })),
    ...walls.filter(({ isNear }) => isNear).map((each) => ({ ...each, part: "wall near" })),
  ];
  const [xs, ys] = [0, 1].map((axis) => parts.flatMap(({ rings }) => rings[0].map((point) => point[axis])));
  const [left, top] = [xs, ys].map((all) => Math.min(...all) - MARGIN);
  const viewBox = [left, top, Math.max(...xs) + MARGIN - left, Math.max(...ys) + MARGIN - top].join(" ");
  const path = ({ part, rings }) =>
    svg("path", { class: part, d: rings.map((ring) => `M${ring.join("L")}Z`).join("") });
  return svg("svg", { class: "model", viewBox, "aria-hidden": true }, parts.map(path));
}

/** @param {KitTerrain} piece @param {TerrainView} view */
export function drawThumbnail(piece, { with_pictures, edition }) {
  if (with_pictures.includes(piece.id)) return portrait("terrain", piece.id, edition);
  if (!piece.walls) return drawLook(lookOf(piece));
  return drawWallsThumbnail(new TerrainDraft(/** @type {any} */ ({ piece, tags: [] }), false));
}
