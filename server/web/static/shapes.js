// Draws the display list's paths and labels as SVG. They are defined in engine/play/drawings.py.

import { classes, svg } from "./dom.js";
import { distance } from "./plan.js";

const LABEL_SIZE = 0.8;
const HALO_PIXELS = 3;

// Draws a drawing's paths and labels, but not its caption. A label that names a piece keeps clear of the points in
// `occupied`, and without that list it is left out.
export function drawShapes(plan, drawing, occupied = null) {
  const toScreen = plan.frameOf(drawing);
  return drawing.shapes.map((shape) => {
    if (shape.shape === "path") return drawPath(shape, toScreen);
    return shape.shape === "label" && drawLabel(plan, shape, toScreen, occupied);
  });
}

function drawPath(path, toScreen) {
  const { part, lines, at, is_closed, stroke, width, dashes, has_halo, fill, opacity, is_in_photo } = path;
  const origin = at && toScreen(at);
  const place = ([x, y]) => (origin ? [origin[0] + x, origin[1] - y] : toScreen([x, y]));
  const d = lines.map((line) => `M${line.map(place).join("L")}${is_closed ? "Z" : ""}`).join("");
  const pen = { d, "stroke-dasharray": dashes?.join(" ") };
  return [
    has_halo && svg("path", { ...pen, class: "halo", "stroke-width": width + HALO_PIXELS }),
    svg("path", {
      ...pen,
      class: classes(part, is_in_photo && "in-photo"),
      stroke: stroke ? `var(--${stroke})` : "none",
      "stroke-width": width,
      fill: fill ? `var(--${fill})` : "none",
      "fill-opacity": opacity,
      "fill-rule": "evenodd",
    }),
  ];
}

function drawLabel(plan, { text, at, is_bold, max_height, below, room }, toScreen, occupied) {
  const isClear = (point) => distance(point, at) > 3 * plan.fontSize;
  if (room !== null && !(room > 2 * plan.fontSize && occupied?.every(isClear))) return null;
  const [x, y] = toScreen(at);
  return plan.text([x, below === null ? y : y + below + plan.fontSize / 2], text, {
    class: classes("haloed", !is_bold && "regular"),
    size: Math.min(LABEL_SIZE, (max_height ?? Infinity) / plan.fontSize),
  });
}
