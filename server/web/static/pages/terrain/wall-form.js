// The form beside the wall that is being seen from the side.

import { viewRotation } from "../../display.js";
import { button, classes, html, iconButton, repeating, svg } from "../../dom.js";
import { Plan } from "../../plan.js";
import { notify } from "../commands.js";
import { card, headingRow, note, titleRow } from "../widgets.js";
import { between, edgesOf, leftOf, nearestOnOutline, plus, towards } from "./geometry.js";
import { LOOKS } from "./looks.js";
import { addPoint } from "./side.js";
import { BROKEN, heightAt, isMissing, level, reversed, SLOPING } from "./tops.js";
import { Face, wallEdges } from "./walls.js";

const KEY_MARGIN = 0.25;

// Draws the piece from above, with an arrow at the wall that is shown. A tap picks the nearest wall.
function drawKey({ draft, face }, pick) {
  const plan = new Plan([0, 0], 1, viewRotation());
  const [xs, ys] = [0, 1].map((axis) => draft.outline.map((corner) => plan.toScreen(corner)[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const margin = KEY_MARGIN * Math.max(width, height);
  const [edges, walls] = [edgesOf(draft.outline), wallEdges(draft)];
  const click = ({ currentTarget, clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    const gap = (edge) => nearestOnOutline(edges[edge], plan.toTable([x, y])).gap;
    pick(walls.reduce((best, edge) => (gap(edge) < gap(best) ? edge : best)));
  };
  const wall = (edge) =>
    svg("path", {
      class: classes("wall", edge === face.edge && "picked", isMissing(draft.tops[edge]) && "missing"),
      d: plan.path(edges[edge]),
    });
  const along = towards(face.left, face.right);
  const arrow = [
    [0, -0.25],
    [-0.35, -0.85],
    [0.35, -0.85],
  ].map(([x, y]) => plus(plus(between(face.left, face.right), along, x * margin), leftOf(along), y * margin));
  const viewBox = [left - margin, top - margin, width + 2 * margin, height + 2 * margin].join(" ");
  return svg(
    "svg",
    { class: "key", viewBox, role: "img", "aria-label": "The walls from above", click },
    svg("path", { class: "ground", d: plan.path(draft.outline, true) }),
    walls.map(wall),
    svg("path", { class: "viewer", d: plan.path(arrow, true) }),
  );
}

function drawUsualTops({ draft, face, change }) {
  const tops = {
    "Full height": level(1),
    Low: level(Math.min(LOOKS.wall.height / draft.height, 0.5)),
    ...(draft.kind === "interior" && { "No wall here": level(0) }),
    "Slopes down": SLOPING,
    "Slopes up": reversed(SLOPING),
    Broken: BROKEN,
  };
  const choice = ([name, top]) => {
    const d = `M4 26L${top.map(([along, height]) => [4 + 32 * along, 26 - 20 * height]).join("L")}L36 26Z`;
    const icon = svg("svg", { class: "look", viewBox: "0 0 40 30", "aria-hidden": true }, svg("path", { d }));
    return button([icon, name], () => change(() => (face.top = top)));
  };
  return html(
    "div",
    { class: "looks three", role: "group", "aria-label": "Its top" },
    Object.entries(tops).map(choice),
  );
}

// `pick(edge)` shows another wall.
export function drawWallPicker(editor, pick) {
  const { draft, face, units } = editor;
  const edges = wallEdges(draft);
  const number = edges.indexOf(face.edge);
  const step = (way) => () => pick(edges.at((number + (face.isReversed ? -way : way)) % edges.length));
  const stepper = (label, name, way) => iconButton(label, name, step(way), repeating(label));
  const hasSeveral = edges.length > 1;
  const title = html(
    "div",
    { class: "wall-title" },
    html("h2", {}, hasSeveral ? `Wall ${number + 1} of ${edges.length}` : "The wall"),
    note(`${units.text(face.length)} long`),
    note("Seen from outside"),
  );
  return card(
    null,
    titleRow(
      hasSeveral && stepper("The wall to the left", "chevron-left", -1),
      drawKey(editor, pick),
      title,
      hasSeveral && stepper("The wall to the right", "chevron-right", 1),
    ),
    drawUsualTops(editor),
  );
}

export function drawPoints({ draft, face, units, change }) {
  const { points } = face;
  const row = (point, index) => {
    const [name, isAnEnd] = [`Point ${index + 1}`, index === 0 || index === points.length - 1];
    const cell = (axis, what, least, most, advice = "") => {
      const set = (value) =>
        value !== null && units.number(value) >= units.number(least) && units.number(value) <= units.number(most)
          ? face.movePoint(index, Object.assign([...point], { [axis]: value }))
          : notify(`${name} must be ${units.text(least)} to ${units.text(most)} ${what}.${advice}`);
      return units.input(point[axis], (value) => change(() => set(value)), { "aria-label": `${name}, ${what}` });
    };
    const cells = [
      isAnEnd ? (index ? "right end" : "left end") : cell(0, "along", points[index - 1][0], points[index + 1][0]),
      cell(1, "high", 0, draft.height, " For more, raise the piece's Height first."),
      !isAnEnd &&
        iconButton(`Remove point ${index + 1}`, "x", () => change(() => face.removePoint(index)), { class: "plain" }),
    ];
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      cells.map((each) => html("td", {}, each)),
    );
  };
  const gaps = points.slice(1).map((end, index) => end[0] - points[index][0]);
  const widest = gaps.indexOf(Math.max(...gaps));
  return card(
    null,
    html("table", {}, headingRow("", `Along (${units.label})`, `High (${units.label})`, ""), points.map(row)),
    button("Add a point", () => change(() => addPoint(face, between(points[widest], points[widest + 1])))),
  );
}

// Names the doors and windows that have no wall round them.
export function drawStrays({ draft }, nameOf) {
  const isInTheAir = (face, { left, right, sill }) =>
    heightAt(face.top, (left + right) / 2 / face.length) * draft.height <= sill;
  const strays = wallEdges(draft)
    .map((edge) => new Face(draft, edge))
    .flatMap((face) => face.openings.filter((gap) => isInTheAir(face, gap)));
  return strays.map(({ index }) => note(`${nameOf(index)} is above the top of its wall.`));
}
