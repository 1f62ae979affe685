// Draws a campaign's journal, turn by turn, with a link to each battle's replay.

import { button, html, icon, link, sentence, show } from "../../dom.js";
import { closeSheet, openSheet } from "../../sheet.js";
import { buttonRow, card, paragraph } from "../widgets.js";
import { drawLine } from "./line.js";

/** @import { Journal, JournalLine } from "views" */

/** @param {Element} slot @param {Journal} journal */
export function drawJournal(slot, { turns }, on) {
  show(slot, turns, () => [
    buttonRow(button([icon("pencil-line"), "Write in the journal"], () => write(on), { class: "with-icon" })),
    turns.map(({ turn, lines }) => card(turn ? `Turn ${turn}` : "The beginning", drawSteps(lines))),
  ]);
}

/** @param {JournalLine[]} lines */
function drawSteps(lines) {
  const opensAStep = (index) => lines[index].step && lines[index].step !== lines[index - 1]?.step;
  const rows = lines.map((line, index) => [
    opensAStep(index) && html("h3", {}, line.step),
    line.battle ? drawBattle(line) : drawLine(line),
  ]);
  return html("div", { class: "journal-steps" }, rows);
}

/** @param {JournalLine} line */
function drawBattle({ battle }) {
  const words = paragraph(html("b", {}, battle.name), ` · ${battle.outcome}`);
  const replay = link([icon("play"), "Watch the replay"], `/replay/${battle.id}`, { class: "with-icon" });
  return html("div", { class: "line" }, words, replay);
}

function write(on) {
  const words = html("textarea", { rows: 6, "aria-label": "Entry", placeholder: "What happened?" });
  const error = html("p", { class: "warning", role: "alert", hidden: "" });
  const showError = ({ message }) => Object.assign(error, { hidden: false, textContent: sentence(message) });
  const send = on.newEntry();
  const keep = () => (words.value.trim() ? send(words.value).then(closeSheet, showError) : closeSheet());
  openSheet("In your own words", words, [error, button("Keep", keep, { class: "main" })]);
  words.focus();
}
