// Draws the display list, which engine/play/display_list.py builds, as SVG.

import { classes, svg } from "./dom.js";
import { distance } from "./plan.js";

const LABEL_SIZE = 0.8;

// A label that names a piece keeps clear of the points in `occupied`. Without that list, such labels are left out.
export const drawShapes = (plan, shapes, occupied) =>
  shapes.map((shape) => (shape.shape === "path" ? drawPath(plan, shape) : drawLabel(plan, shape, occupied)));

function drawPath(plan, { part, lines, at, is_closed, stroke, width, dashes, fill, opacity, is_scenery }) {
  const origin = at && plan.toScreen(at);
  const toScreen = ([x, y]) => (origin ? [origin[0] + x, origin[1] - y] : plan.toScreen([x, y]));
  return svg("path", {
    class: classes(part, is_scenery && "scenery"),
    d: lines.map((line) => `M${line.map(toScreen).join("L")}${is_closed ? "Z" : ""}`).join(""),
    stroke: `var(--${stroke})`,
    "stroke-width": width,
    "stroke-dasharray": dashes?.join(" "),
    fill: fill ? `var(--${fill})` : "none",
    "fill-opacity": opacity,
  });
}

function drawLabel(plan, { text, at, below, room }, occupied) {
  const isClear = (point) => distance(point, at) > 3 * plan.fontSize;
  if (room !== null && !(room > 2 * plan.fontSize && occupied?.every(isClear))) return null;
  const [x, y] = plan.toScreen(at);
  return plan.text([x, below === null ? y : y + below + plan.fontSize / 2], text, { size: LABEL_SIZE });
}
