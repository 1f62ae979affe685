// Puts the display list's drawings on the board, with what a page adds to them: touch targets, focus and selection.

import { drawCaption } from "./captions.js";
import { classes, nameDrawing, svg } from "./dom.js";
import { drawShapes } from "./shapes.js";

/** @import { Drawing, FigureDrawing } from "views" */

export const FINGER_PIXELS = 22;
export const RING_PIXELS = 7;

// Draws a terrain piece. It is named if a CaptionLayout is given and has room.
export const drawPiece = (plan, { shapes = [] }, layout = null, attributes = {}) =>
  svg(
    "g",
    { ...attributes, class: classes("terrain", attributes.class) },
    drawShapes(plan, { shapes }),
    drawCaption(plan, layout?.place({ shapes })),
  );

// Draws an objective or a loose miniature, which can be dragged.
/** @param {Drawing} drawing */
export function drawLoose(plan, drawing) {
  const { kind, id, name, at } = drawing;
  const focusable = kind === "objective" ? { tabindex: 0, role: "button", "aria-label": name } : {};
  const [cx, cy] = plan.toScreen(at);
  const target = svg("circle", { class: "target", cx, cy, r: FINGER_PIXELS * plan.pixel });
  return svg("g", { [`data-${kind}`]: id, ...focusable }, target, drawShapes(plan, drawing));
}

// Draws a mark without its caption. A line can be tapped, to pick the figure that it points at.
/** @param {Drawing} mark */
export function drawMark(plan, mark, chosen) {
  const path = mark.shapes.find((each) => each.shape === "path");
  const target = mark.kind === "line" && svg("path", { class: "target", d: plan.path(path.lines[0]) });
  return svg("g", markAttributes(mark.kind, mark, chosen), drawShapes(plan, mark), target);
}

// Draws the caption of anything but a figure. That of a line can be tapped, like the line.
/** @param {Drawing} mark */
export const drawMarkCaption = (plan, mark, chosen, caption) =>
  svg(
    "g",
    caption.fill ? markAttributes("pill", mark, chosen) : { class: `${mark.kind}-name` },
    drawCaption(plan, caption),
  );

/** @type {(name: string, mark: Drawing, chosen: string) => object} */
const markAttributes = (name, { kind, roles, id }, chosen) => ({
  class: classes(name, ...roles, id === chosen && "chosen"),
  "data-target": kind === "line" ? id : null,
});

// Updates the layer of figures. Each keeps its element, so that it glides from place to place.
/** @param {FigureDrawing[]} figures */
export function drawFigures(plan, layer, figures, captions, { selected, acting, ready }) {
  const old = new Map([...layer.children].map((element) => [element.dataset.id, element]));
  for (const figure of figures) {
    const { id, name, roles, notes, radius } = figure;
    const element = old.get(id) ?? layer.appendChild(svg("g", { "data-id": id, role: "button", tabindex: 0 }));
    old.delete(id);
    const [x, y] = plan.toScreen(figure.at);
    const states = [id === selected && "selected", id === acting && "acting", ready.includes(id) && "ready"];
    element.style.transform = `translate(${x}px, ${y}px)`;
    element.setAttribute("class", classes("figure", ...roles, ...states));
    const parts = [
      svg("circle", { class: "target", r: Math.max(radius + 0.15, FINGER_PIXELS * plan.pixel) }),
      ["ring halo", "ring"].map((name) => svg("circle", { class: name, r: radius + RING_PIXELS * plan.pixel })),
      drawShapes(plan, { ...figure, at: plan.toTable([0, 0]) }),
      drawCaption(plan, captions.get(figure), [x, y]),
    ];
    element.replaceChildren(...parts.flat(Infinity).filter(Boolean));
    nameDrawing(element, [name, ...roles, ...notes]);
  }
  for (const element of old.values()) element.remove();
}
