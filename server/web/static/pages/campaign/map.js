// A map of regions, as hexes.

import { classes, html, svg } from "../../dom.js";

/** @import { Panel } from "views" */

const [WIDE, RISE] = [Math.sqrt(3), 1.5];
const [LETTERS, LINE] = [0.275, 0.29];
const LONGEST_LINE = 10;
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
    "font-size": LETTERS,
  };
  const map = svg(
    "svg",
    frame,
    hexes.map((hex, index) => drawHex(hex, centres[index], () => open(hex))),
  );
  map.style.setProperty("--across", `${right - left}`);
  const key = Object.entries(KEY).map(([kind, words]) => html("span", { class: kind }, words));
  return html("section", {}, html("div", { class: "map-frame" }, map), html("p", { class: "map-key" }, key));
}

// Breaks a name after its first word, and shortens each part to fit in a hex.
function nameLines(label) {
  const [first, ...rest] = label.split(" ");
  const shortened = (words) => (words.length > LONGEST_LINE ? `${words.slice(0, LONGEST_LINE - 1)}…` : words);
  return [first, rest.join(" ")].filter(Boolean).map(shortened);
}

/** @param {Panel["hexes"][0]} hex */
function drawHex({ label, detail, side, lines, is_contested }, at, click) {
  const name = nameLines(label);
  const middle = (name.length + lines.length - 1) / 2;
  const line = (words, index) =>
    svg("text", { y: LINE * (index - middle), class: index < name.length ? "name" : null }, words);
  const keydown = ({ key }) => void (key === "Enter" && click());
  return svg(
    "g",
    {
      class: classes(side, is_contested && "contested"),
      transform: `translate(${at})`,
      role: "button",
      tabindex: 0,
      "aria-label": `${label}. ${detail}`,
      click,
      keydown,
    },
    svg("polygon", { points: CORNERS.join(" ") }),
    [...name, ...lines].map(line),
  );
}
