// What is drawn on the table for a step, in the battle page's own shapes.

import { distance, reachOf } from "../plan.js";

/** @import { PlaybackStep, ReplayFigure, Shot } from "views" */

/** @param {PlaybackStep} step */
export const trailsOf = (step) =>
  step.moves.map(({ kind, path }) => ({ shape: "trail", role: kind === "move" ? "order" : "forced", path }));

/** @param {PlaybackStep} step */
export const outcomesOf = (step) => [
  ...step.shots.filter(({ shots, hits }) => shots || hits !== 0).map(lineOf),
  ...step.casualties.map((each) => ({ shape: "ghost", role: "leaving", at: each.at, label: each.caption })),
];

/** @param {Shot} shot */
function lineOf({ start, end, shots, hits }) {
  const role = shots === 0 ? "melee" : hits ? "open" : "no-shot";
  return { shape: "line", role, start, end, target: "", label: labelOf(shots, hits) };
}

// The hits are null if the players resolved the attack themselves.
function labelOf(shots, hits) {
  if (hits === null) return shots === 0 ? "Brawl" : shots === 1 ? "1 shot" : `${shots} shots`;
  if (shots > 1) return `${hits} of ${shots} hit`;
  return hits === 0 ? "Miss" : hits === 1 ? "Hit" : `${hits} hits`;
}

// Gives a line to each of a figure's opponents, with the range from base to base. This needs no rules.
/** @param {ReplayFigure} figure */
export const rangesFrom = (figure, table) =>
  table.figures
    .filter(({ side }) => side !== figure.side)
    .map((other) => {
      const gap = Math.max(0, distance(figure.at, other.at) - reachOf(figure) - reachOf(other));
      const label = `${Math.hypot(gap, figure.elevation - other.elevation).toFixed(1)}"`;
      return { shape: "line", role: "no-shot", start: figure.at, end: other.at, target: other.id, label };
    });
