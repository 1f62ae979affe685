// Drawings for when there is no picture to show. Each is on a sheet 40 by 32.

import { svg } from "../../dom.js";
import { MM_PER_INCH } from "../../plan.js";

/** @import { MountingAdvice, SetupView } from "views" */
/** @import { Plan } from "../../plan.js" */

export const SHEET = [40, 32];

const path = (kind, d) => svg("path", { class: kind, d });

const LEAST_TEXT_PIXELS = 13;

// Returns the options of `plan.text` for words that must stay readable on a phone.
export const legible = (plan) => ({ size: Math.max(1, (LEAST_TEXT_PIXELS * plan.pixel) / plan.fontSize) });

const textSize = (plan) => Math.max(1.2, LEAST_TEXT_PIXELS * plan.pixel);

function words(plan, x, y, text, anchor = "middle") {
  const transform = `translate(${x} ${y}) scale(${textSize(plan) / 16})`;
  return svg("text", { class: anchor, "font-size": 16, transform }, text);
}

// Draws lines of text to the right of the things, centred on `y`.
const caption = (plan, y, ...lines) =>
  lines.map((line, row) => words(plan, 20.5, y + 1.3 * textSize(plan) * (row - (lines.length - 1) / 2), line, "start"));

/** @param {Plan} plan @param {SetupView} view @param {MountingAdvice} mounting */
export function drawMounting(plan, { size, preferences }, mounting, units) {
  const clearance = preferences.ceiling_mm - preferences.table_top_mm;
  const [side, height] = [Math.max(...size) * MM_PER_INCH, mounting.height_mm];
  const scale = Math.min(24 / Math.max(clearance, height), 30 / side);
  const [half, lens, ceiling] = [(side * scale) / 2, 27 - height * scale, 27 - clearance * scale];
  return [
    path("beam", `M20 ${lens}L${19 - half} 27H${21 + half}Z`),
    path("rule", `M1 ${ceiling}H39M20 ${Math.min(ceiling, lens - 1)}V${lens - 1}`),
    path("solid", `M19 ${lens - 1}h2v1h-2ZM${20 - half} 27h${2 * half}v.7h-1v4h-.7v-4H${21.7 - half}v4h-.7v-4h-1Z`),
    path("dimension", `M20 ${lens + 0.3}V26.8`),
    words(plan, 1, ceiling - 1.4, "Ceiling", "start"),
    words(plan, 22, lens - 0.1, mounting.camera, "start"),
    words(plan, 20.6, (lens + 2 * 27) / 3, units.text(Math.round(height / MM_PER_INCH)), "start"),
    words(plan, 20, 29.2, units.text(Math.max(...size))),
  ];
}

const tag = (x, y, side) =>
  svg(
    "g",
    { transform: `translate(${x - side / 2} ${y - side / 2}) scale(${side / 6})` },
    path("ink", "M0 0h6v6h-6ZM1 1v2h1v-1h1v-1ZM4 1v3h-1v1h2v-4ZM1 4v1h1v-1ZM2 3v1h1v-1Z"),
  );

export function drawTagging(plan) {
  return [
    path("paper", "M2 4h17v4.4h-17Z"),
    [4.2, 16.8].map((x) => tag(x, 6.2, 3)),
    svg("circle", { class: "miniature", cx: 10.5, cy: 6.2, r: 4 }),
    caption(plan, 6.2, "A strip goes under the", "base, on a dot of poster", "putty. Nothing is glued."),
    path("solid", "M4 13h13v7h-13Z"),
    path("paper", "M12 13.6h4.4v4.4h-4.4Z"),
    tag(14.2, 15.8, 3),
    caption(plan, 16.5, "A terrain tag lies flat,", "on top of the piece", "or on its base."),
    path("rule", "M4 22.5V31H19"),
    path("paper", "M4 24h7v7h-7Z"),
    tag(7.7, 27.3, 4.6),
    caption(plan, 27, "An anchor fits into each", "corner, reading upright", "from your edge."),
  ];
}
