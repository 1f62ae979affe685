// A map of regions, as hexes.

import { classes, svg } from "../../dom.js";

/** @import { Panel } from "views" */

const [WIDE, RISE] = [Math.sqrt(3), 1.5];
const LINE = 0.27;
const LONGEST_NAME = 13;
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
    height: `${3.3 * (bottom - top)}rem`,
  };
  return svg(
    "svg",
    frame,
    hexes.map((hex, index) => drawHex(hex, centres[index], () => open(hex))),
  );
}

/** @param {Panel["hexes"][0]} hex */
function drawHex({ label, detail, side, lines, is_contested }, at, click) {
  const name = label.length > LONGEST_NAME ? `${label.slice(0, LONGEST_NAME - 1)}…` : label;
  const line = (words, index) =>
    svg("text", { y: LINE * (index - lines.length / 2), class: index ? null : "name" }, words);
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
    [name, ...lines].map(line),
  );
}
