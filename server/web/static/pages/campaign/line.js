// Draws a line of the news or the journal, with the dice that led to it.

import { drawDie } from "../../dice.js";
import { html } from "../../dom.js";
import { paragraph } from "../widgets.js";

/** @import { NewsLine } from "views" */

/** @param {NewsLine["rolls"][0]} roll */
const drawRoll = ({ dice, sides, needs }) =>
  html(
    "span",
    { class: "roll" },
    dice.map((die) => drawDie(die, { sides, needs })),
  );

/** @param {NewsLine} line */
export const drawLine = ({ text, rolls }) =>
  html(
    "div",
    { class: "line" },
    paragraph(text),
    rolls.length > 0 && html("span", { class: "rolls" }, rolls.map(drawRoll)),
  );
