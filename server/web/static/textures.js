// The patterns of a drawn table: its grid, and the textures that tell the kinds of terrain apart. Lengths are inches.

import { svg } from "./dom.js";

const pattern = (id, width, height, ...children) =>
  svg("pattern", { id, width, height, patternUnits: "userSpaceOnUse" }, children);

const spots = (colour, circles) => circles.map(([cx, cy, r]) => svg("circle", { cx, cy, r, fill: `var(--${colour})` }));

const ripple = (x, y) => `M${x} ${y}q.2 -.2 .4 0t.4 0v.07q-.2 .2 -.4 0t-.4 0Z`;

export const patterns = () => [
  pattern("grid", 6, 6, svg("path", { d: "M6 0H0V6M0 6H6V0" })),
  pattern(
    "trees",
    2.2,
    2.2,
    spots("wood", [
      [0.55, 0.55, 0.45],
      [1.6, 0.85, 0.32],
      [0.5, 1.65, 0.28],
      [1.45, 1.75, 0.4],
    ]),
  ),
  pattern("ripples", 1.8, 1.2, svg("path", { d: ripple(0.05, 0.3) + ripple(0.95, 0.9), fill: "var(--water)" })),
  pattern(
    "rubble",
    1.3,
    1.3,
    spots("stone", [
      [0.2, 0.3, 0.09],
      [0.85, 0.2, 0.05],
      [1.05, 0.8, 0.11],
      [0.45, 1, 0.06],
    ]),
  ),
];
