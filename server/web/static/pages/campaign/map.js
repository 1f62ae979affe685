// A map of regions, as hexes.

import { classes, html, svg } from "../../dom.js";

/** @import { Panel } from "views" */

const [WIDE, RISE] = [Math.sqrt(3), 1.5];
// A hex is labelled twice. A phone shows the brief label, whose letters are larger so that the whole map fits.
const LABELS = { full: { size: 0.275, longest: 10 }, brief: { size: 0.41, longest: 7 } };
const KEY = {
  player: "Yours",
  enemy: "The enemy's",
  neutral: "Neutral",
  contested: "Fought over: your Army Strength to theirs",
};
const CORNERS = [0, 1, 2, 3, 4, 5].map((corner) =>
  [Math.sin, Math.cos].map((along) => 0.95 * along((corner * Math.PI) / 3)),
);

/** @param {Panel["hexes"]} hexes */
export function drawMap(hexes, open) {
  const centres = hexes.map(({ column, row }) => [WIDE * (column + (row % 2) / 2), -RISE * row]);
  const [left, top] = [0, 1].map((axis) => Math.min(...centres.map((at) => at[axis])) - 1);
  const [right, bottom] = [0, 1].map((axis) => Math.max(...centres.map((at) => at[axis])) + 1);
  const frame = {
    class: "map",
    role: "group",
    "aria-label": "The map",
    viewBox: `${left} ${top} ${right - left} ${bottom - top}`,
  };
  const map = svg(
    "svg",
    frame,
    hexes.map((hex, index) => drawHex(hex, centres[index], () => open(hex))),
  );
  map.style.setProperty("--across", `${right - left}`);
  const key = Object.entries(KEY).map(([kind, words]) => html("span", { class: kind }, words));
  return html("section", {}, map, html("p", { class: "map-key" }, key));
}

// Breaks a name after its first word, and shortens each part to fit in a hex.
function nameLines(label, longest) {
  const [first, ...rest] = label.split(" ");
  const shortened = (words) => (words.length > longest ? `${words.slice(0, longest - 1)}…` : words);
  return [first, rest.join(" ")].filter(Boolean).map(shortened);
}

function drawLabel(kind, label, lines) {
  const { size, longest } = LABELS[kind];
  const name = nameLines(label, longest);
  const middle = (name.length + lines.length - 1) / 2;
  const drawLine = (words, index) =>
    svg("tspan", { x: 0, y: 1.03 * size * (index - middle), class: index < name.length ? "name" : null }, words);
  return svg("text", { class: kind, "font-size": size, "aria-hidden": true }, [...name, ...lines].map(drawLine));
}

/** @param {Panel["hexes"][0]} hex */
function drawHex({ label, detail, side, lines, is_contested }, at, click) {
  const keydown = ({ key }) => void (key === "Enter" && click());
  const asButton = { role: "button", tabindex: 0, "aria-label": `${label}. ${detail}`, click, keydown };
  return svg(
    "g",
    { class: classes(side, is_contested && "contested"), transform: `translate(${at})` },
    svg("polygon", { points: CORNERS.join(" "), ...asButton }),
    drawLabel("full", label, lines),
    drawLabel("brief", label, is_contested ? lines.slice(0, 1) : []),
  );
}
