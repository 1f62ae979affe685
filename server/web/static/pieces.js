// Puts the display list's drawings on the board, with what a page adds to them: touch targets, focus and selection.

import { drawCaption, placeCaption } from "./captions.js";
import { classes, svg } from "./dom.js";
import { drawShapes } from "./shapes.js";

/** @import { Drawing, FigureDrawing } from "views" */

export const FINGER_PIXELS = 22;

// Draws a terrain piece. Its name keeps clear of the `occupied` points, and is left out if that is null.
export const drawPiece = (plan, { shapes = [] }, occupied, attributes = {}) =>
  svg("g", { ...attributes, class: classes("terrain", attributes.class) }, drawShapes(plan, { shapes }, occupied));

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

/** @param {Drawing} mark */
export function drawMarkCaption(plan, mark, chosen, taken) {
  const caption = placeCaption(plan, mark, taken);
  return caption && svg("g", caption.fill ? markAttributes("pill", mark, chosen) : {}, drawCaption(plan, caption));
}

/** @type {(name: string, mark: Drawing, chosen: string) => object} */
const markAttributes = (name, { kind, roles, id }, chosen) => ({
  class: classes(name, ...roles, id === chosen && "chosen"),
  "data-target": kind === "line" ? id : null,
});

// Updates the layer of figures. Each keeps its element, so that it glides from place to place.
/** @param {FigureDrawing[]} figures */
export function drawFigures(plan, layer, figures, taken, { selected, acting, ready }) {
  const old = new Map([...layer.children].map((element) => [element.dataset.id, element]));
  for (const figure of figures) {
    const { id, name, roles, notes, radius } = figure;
    const element = old.get(id) ?? layer.appendChild(svg("g", { "data-id": id, role: "button", tabindex: 0 }));
    old.delete(id);
    const [x, y] = plan.toScreen(figure.at);
    const states = [id === selected && "selected", id === acting && "acting", ready.includes(id) && "ready"];
    const caption = placeCaption(plan, figure, taken);
    element.style.transform = `translate(${x}px, ${y}px)`;
    element.setAttribute("aria-label", [name, ...roles, ...notes].join(", "));
    element.setAttribute("class", classes("figure", ...roles, ...states));
    const parts = [
      svg("circle", { class: "target", r: Math.max(radius + 0.15, FINGER_PIXELS * plan.pixel) }),
      drawShapes(plan, { ...figure, at: plan.toTable([0, 0]) }),
      caption && [drawPointer(plan, caption, [x, y]), drawCaption(plan, caption, [x, y])],
    ];
    element.replaceChildren(...parts.flat(Infinity).filter(Boolean));
  }
  for (const element of old.values()) element.remove();
}

// Draws a line from a base to its name, if the name has had to go further off.
/** @param {ReturnType<typeof placeCaption>} caption */
function drawPointer(plan, caption, origin) {
  const { at, height, clearance } = caption;
  const [x, y] = [at[0] - origin[0], at[1] - origin[1]];
  const d = `M0 ${Math.sign(y) * clearance}L${x} ${y - (Math.sign(y) * height) / 2}`;
  return Math.abs(y) - height / 2 > clearance + 0.6 * plan.fontSize && svg("path", { class: "pointer", d });
}
