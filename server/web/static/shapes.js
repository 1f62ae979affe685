// Draws the display list's paths and labels as SVG. They are defined in engine/play/drawings.py,
// and come without their defaults.

import { classes, svg } from "./dom.js";

/** @import { Drawing, Label, Path } from "views" */

const HALO_PIXELS = 3;

// Draws a drawing's paths and labels, but not its caption.
/** @param {Pick<Drawing, "at" | "heading" | "shapes">} drawing */
export function drawShapes(plan, drawing) {
  const toScreen = plan.frameOf(drawing);
  return drawing.shapes.map((shape) => {
    if (shape.shape === "path") return drawPath(shape, toScreen);
    return shape.shape === "label" && drawLabel(plan, shape, toScreen);
  });
}

/** @param {Path} path */
function drawPath(path, toScreen) {
  const { part, lines = [], circle, at, is_closed } = path;
  const { stroke, width = 1.5, dashes, has_halo, fill, opacity = 1, texture, is_in_photo } = path;
  const origin = at && toScreen(at);
  const place = ([x, y]) => (origin ? [origin[0] + x, origin[1] - y] : toScreen([x, y]));
  const parts = lines.map((line) => `M${line.map(place).join("L")}${is_closed ? "Z" : ""}`);
  if (circle) parts.push(circlePath(toScreen([0, 0]), circle));
  const pen = { d: parts.join(""), "stroke-dasharray": dashes?.join(" ") };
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
    texture && svg("path", { d: pen.d, class: "texture in-photo", fill: `url(#${texture})` }),
  ];
}

const circlePath = ([x, y], r) => `M${x - r},${y}A${r},${r} 0 0 0 ${x + r},${y}A${r},${r} 0 0 0 ${x - r},${y}Z`;

/** @type {(plan: any, label: Label, toScreen: Function) => SVGElement} */
const drawLabel = (plan, { text, at, max_height }, toScreen) =>
  plan.text(toScreen(at), text, { size: Math.min(1.3, max_height / plan.fontSize) });
