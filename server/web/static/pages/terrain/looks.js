// The kinds of terrain as a player thinks of them, each with its picture and the fields that it stands for.

import { svg } from "../../dom.js";

/** @import { KitTerrain, SketchedPiece } from "views" */

export const LOOKS = {
  wall: {
    label: "Wall",
    kind: "linear",
    height: 0.75,
    d: "M4 16h32v10H4ZM4 21h32M12 16v5m10-5v5m9-5v5M9 21v5m8-5v5m10-5v5",
  },
  wood: {
    label: "Wood",
    kind: "area",
    height: 3,
    difficult: true,
    d: "M3 22 10 8l7 14ZM10 22v4M15 18l6-14 8 18H17M22 22v4M27 17l4-7 6 12h-8M32 22v4",
  },
  rubble: {
    label: "Rubble",
    kind: "area",
    height: 1,
    difficult: true,
    d: "M3 26l3-6 6 1 2 5ZM14 26l-1-9 8-3 5 6-2 6ZM26 26l2-6 7-1 2 7Z",
  },
  water: {
    label: "Water or mud",
    kind: "field",
    height: 0,
    difficult: true,
    d: "M3 21q3-6 16-6t18 6q-3 5-17 5T3 21ZM11 21q2-2 4 0t4 0 4 0 4 0",
  },
  tree: {
    label: "Tree or barrel",
    kind: "individual",
    height: 1.25,
    d: "M13 26v-9a7 7 0 1 1 2 0v9ZM26 15h8v11h-8ZM26 19h8M26 22h8",
  },
  block: { label: "Rock or crate", kind: "block", height: 2, d: "M7 12h20v14H7ZM7 12l6-5h20l-6 5ZM27 26l6-5V7" },
  hill: { label: "Hill", kind: "block", height: 1.2, d: "M2 26q7-2 11-13h13q5 11 12 13Z" },
  ramp: { label: "Ramp or stairs", kind: "block", height: 2, d: "M5 26v-4h7v-5h7v-5h7V7h9v19Z" },
  walkway: {
    label: "Walkway",
    kind: "block",
    height: 0.2,
    elevation: 2.8,
    d: "M3 11h34v3H3ZM7 14v12M33 14v12M3 6h34M8 6v5m12-5v5m12-5v5",
  },
  ruin: {
    label: "Ruin, no roof",
    kind: "interior",
    height: 2,
    d: "M6 26V6l6 4 4-2 5 6 6-1 7 5v8H20v-8h-6v8ZM24 18h4v4h-4Z",
  },
  building: {
    label: "Building",
    kind: "interior",
    height: 3,
    roof: true,
    d: "M8 26V7h24v19h-9v-8h-6v8ZM6 4h28v3H6ZM12 11h4v4h-4ZM24 11h4v4h-4Z",
  },
};

/** @param {SketchedPiece | KitTerrain} piece */
export function lookOf({ kind, height, elevation, roof, crest }) {
  const block = crest.length === 2 ? "ramp" : crest.length > 0 ? "hill" : elevation > 0 ? "walkway" : "block";
  const area = height < 2 ? "rubble" : "wood";
  return { linear: "wall", area, field: "water", individual: "tree", block, interior: roof ? "building" : "ruin" }[
    kind
  ];
}

export const drawLook = (look) =>
  svg(
    "svg",
    { class: "look", "data-kind": LOOKS[look].kind, viewBox: "0 0 40 30", "aria-hidden": true },
    svg("path", { d: LOOKS[look].d }),
  );
