// Draws a campaign's journal, turn by turn, with a link to each battle's replay.

import { button, html, link, sentence, show } from "../../dom.js";
import { closeSheet, openSheet } from "../../forms.js";
import { card, paragraph, row } from "../widgets.js";

/** @import { Journal, JournalLine } from "views" */

/** @param {Element} slot @param {Journal} journal */
export function drawJournal(slot, { turns }, on) {
  show(slot, turns, () => [
    row(button("Write in the journal", () => write(on))),
    turns.map(({ turn, lines }) => card(turn ? `Turn ${turn}` : "The beginning", drawSteps(lines))),
  ]);
}

/** @param {JournalLine[]} lines */
function drawSteps(lines) {
  const opensAStep = (index) => lines[index].step && lines[index].step !== lines[index - 1]?.step;
  const rows = lines.map((line, index) => [opensAStep(index) && html("h3", {}, line.step), drawLine(line)]);
  return html("div", { class: "journal-steps" }, rows);
}

/** @param {JournalLine} line */
function drawLine({ text, battle }) {
  if (!battle) return html("p", { class: "line" }, text);
  const words = paragraph(html("b", {}, battle.name), ` · ${battle.outcome}`);
  return html("div", { class: "row title line" }, words, link("Watch the replay", `/replay/${battle.id}#campaign`));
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
