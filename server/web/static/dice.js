// Draws dice.

import { classes, svg } from "./dom.js";

// Each face's pips, as cells of a 3 by 3 grid in reading order.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const drawPip = (cell) => svg("circle", { cx: 6.5 + 5.5 * (cell % 3), cy: 6.5 + 5.5 * Math.floor(cell / 3), r: 2.1 });

// Draws a die, which is hollow if it falls short of `needs`. With no value it is a blank, for a die still to come.
export function drawDie(value, { sides = 6, needs = null } = {}) {
  const hasFailed = value && needs !== null && value < needs;
  const face = value && (sides === 6 ? PIPS[value].map(drawPip) : svg("text", { x: 12, y: 17.25 }, `${value}`));
  return svg(
    "svg",
    {
      viewBox: "0 0 24 24",
      class: classes("die", !value && "blank", hasFailed && "failed"),
      role: "img",
      "aria-label": value ? `${value}` : "no die yet",
    },
    svg("rect", { x: 0.75, y: 0.75, width: 22.5, height: 22.5, rx: 4.5 }),
    face,
  );
}

export const neededWords = (needs) => `${Math.max(needs, 1)}+`;
