// The table's size, which two steps ask about.

import { html } from "../../dom.js";
import { drawField } from "../../controls.js";
import { refreshNow, run } from "../commands.js";
import { runAsking } from "../questions.js";
import { card, select, tightRow, toggle } from "../widgets.js";

/** @import { SetupView } from "views" */

const FEET = ["2×2", "3×3", "4×3", "4×4", "6×4"];
const METRIC_FOOT = 30 / 2.54;
const UNITS = Object.entries({ in: "inches", cm: "centimetres" });

export const prefer = (changes) => run("prefer", { changes });

/** @param {string} title @param {SetupView} view */
export function drawSize(title, view, units) {
  const resize = async (sides) => {
    if (await runAsking("resize", sides)) return;
    // A box that has the focus is not redrawn, and would go on showing the size that was not taken.
    /** @type {HTMLElement} */ (document.activeElement).blur();
    refreshNow();
  };
  const usual = (feet) => {
    const size = feet.split("×").map((side) => side * (units.name === "cm" ? METRIC_FOOT : 12));
    const label = units.name === "cm" ? size.map((side) => units.number(side)).join("×") : `${feet} ft`;
    const isChosen = size.every((side, axis) => Math.abs(side - view.size[axis]) < 0.01);
    return toggle(label, isChosen, () => resize({ width: size[0], depth: size[1] }));
  };
  const measure = select("Measure in", UNITS, units.name, (units) => prefer({ units }));
  const help = "Along your edge. Measure it: mats are seldom exact.";
  return card(
    title,
    tightRow(FEET.map(usual)),
    html(
      "div",
      {},
      drawField("Measure in", null, measure),
      units.field("Width", view.size[0], (width) => resize({ width }), help),
      units.field("Depth", view.size[1], (depth) => resize({ depth })),
    ),
  );
}
