// The usual ruins, ready to be pulled into shape.

import { OPENINGS } from "./draft.js";
import { between, edgesOf, plus, rectangle, towards } from "./geometry.js";
import { BROKEN, level, reversed, SLOPING } from "./tops.js";

const [FULL, NONE] = [level(1), level(0)];
const breached = (left, right) => [
  [0, left],
  [0.3, 0.25],
  [0.65, 0.25],
  [1, right],
];
const SHOULDER = [
  [0, 1],
  [0.4, 1],
  [0.65, 0.6],
  [0.85, 0.5],
  [1, 0.15],
];
const [NEAR, FAR, LEFT] = [0, 2, 3];

// `size` is in inches. `tops` has the near, right, far and left walls, each from left to right as seen from outside.
// An opening is its kind, its wall, its share of the way along, and its floor's height.
// Floors and ladders are placed in shares of the width and the depth.
export const RUINS = {
  "L corner": {
    name: "corner ruin",
    size: [5, 4, 2.5],
    tops: [NONE, NONE, reversed(SLOPING), SLOPING],
    openings: [["window", FAR, 0.75, 0]],
  },
  "Two-storey corner": {
    name: "tall ruin",
    size: [6, 5, 4.5],
    tops: [NONE, NONE, reversed(SHOULDER), SHOULDER],
    openings: [
      ["door", FAR, 0.45, 0],
      ["window", FAR, 0.78, 2.4],
      ["window", LEFT, 0.28, 0],
      ["window", LEFT, 0.28, 2.4],
    ],
    floor: { height: 2.4, left: 0.55, far: 0.6 },
    ladder: [0.5, 0.5],
  },
  "U shape": {
    name: "U-shaped ruin",
    size: [6, 4, 2.5],
    tops: [NONE, reversed(SLOPING), FULL, SLOPING],
    openings: [
      ["window", FAR, 0.28, 0],
      ["window", FAR, 0.72, 0],
    ],
  },
  "Four broken walls": {
    name: "ruin",
    size: [6, 5, 3],
    tops: [breached(0.15, 0.5), breached(0.5, 0.15), reversed(SHOULDER), SHOULDER],
    openings: [
      ["door", FAR, 0.75, 0],
      ["window", LEFT, 0.3, 0],
    ],
  },
  "Half a house": {
    name: "ruined house",
    size: [6, 5, 4.5],
    tops: [NONE, reversed(SHOULDER), FULL, SHOULDER],
    openings: [
      ["door", FAR, 0.5, 0],
      ["window", FAR, 0.28, 2.4],
      ["window", FAR, 0.72, 2.4],
    ],
    floor: { height: 2.4, left: 1, far: 0.5 },
    ladder: [0.15, 0.55],
  },
  "Broken wall": { name: "broken wall", size: [6, 0.3, 1.5], kind: "linear", tops: [BROKEN, FULL, FULL, FULL] },
};

// Gives a ruin's fields, on a rectangle whose corners run anticlockwise from the near left one.
export function ruinOn(outline, { size: [, , height], kind = "interior", tops, openings = [], floor, ladder }) {
  const edges = edgesOf(outline);
  const place = ([across, back]) => between(between(...edges[NEAR], across), between(...edges[FAR], 1 - across), back);
  const opening = ([name, wall, share, above]) => {
    const { width, sill, top } = OPENINGS[name];
    const [from, to] = [-width / 2, width / 2].map((step) =>
      plus(between(...edges[wall], share), towards(...edges[wall]), step),
    );
    return { kind: name, from, to, sill: above + sill, top: above + top };
  };
  return {
    kind,
    height,
    walls: tops.map((top, wall) => ({
      from: edges[wall][0],
      to: edges[wall][1],
      top: top.map(([along, share]) => [along, share * height]),
    })),
    openings: openings.map(opening),
    floors: floor ? [{ height: floor.height, outline: rectangle([0, 1 - floor.far], [floor.left, 1]).map(place) }] : [],
    ladders: ladder ? [place(ladder)] : [],
  };
}
