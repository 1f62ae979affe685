// A battle as the library and the home page show it.

import { button, html, link, svg } from "../../dom.js";
import { buttonRow, dayText, note, paragraph } from "../widgets.js";
import { ask } from "./requests.js";

/** @import { ListedBattle } from "views" */

/** @param {ListedBattle} battle */
export const resume = async ({ id }) => (await ask("resume", { battle: id })) && location.assign("/battle");

// Draws the table as it was left: its last photo or else its terrain, and a dot for each figure.
/** @param {ListedBattle} battle */
export function drawSketch({ size: [width, depth], terrain, figures, photo }) {
  const radius = Math.max(width, depth) / 60;
  const piece = ([kind, outline]) => svg("polygon", { class: kind, points: outline.map(([x, y]) => [x, depth - y]) });
  return svg(
    "svg",
    { class: "sketch", viewBox: `0 0 ${width} ${depth}`, "aria-hidden": true },
    svg("rect", { width, height: depth }),
    photo ? svg("image", { href: photo, width, height: depth, preserveAspectRatio: "none" }) : terrain.map(piece),
    figures.map(([side, [x, y]]) => svg("circle", { class: side, cx: x, cy: depth - y, r: radius })),
  );
}

/** @param {ListedBattle} battle */
export function drawBattle(battle, ...moreActions) {
  const { id, name, game, played, outcome, damage, is_over, is_on_the_table } = battle;
  return html(
    "section",
    { class: "battle", "aria-label": name },
    drawSketch(battle),
    html(
      "div",
      {},
      html("h2", {}, name),
      paragraph(outcome, is_on_the_table && " · on the table"),
      damage && html("p", { class: "warning" }, damage),
      note(`${dayText(played)} · ${game}`),
    ),
    buttonRow(link("Watch", `/replay/${id}`), !is_over && button("Resume", () => resume(battle)), moreActions),
  );
}
