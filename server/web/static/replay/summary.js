// What each figure did, and how the dice treated it.

import { html } from "../dom.js";
import { openSheet } from "../sheet.js";

/** @import { FigureSummary, Playback, Tally } from "views" */

const SIDES = { player: "Your side", enemy: "The enemy" };
/** @type {Record<string, (tally: Omit<Tally, "luck"> & { luck: string }) => string | number>} */
const COLUMNS = {
  Moved: ({ distance }) => `${distance.toFixed(1)}"`,
  Shots: ({ shots }) => shots,
  Hits: ({ hits }) => hits,
  Blows: ({ blows }) => blows,
  Kills: ({ felled }) => felled,
  "Dice that succeeded": ({ luck }) => luck,
  Fate: ({ fate }) => fate,
};

/** @param {Playback} playback */
export function openSummary({ summary, luck, outcome }) {
  /** @param {FigureSummary} figure */
  const row = ({ tally, luck }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", class: tally.side }, tally.name),
      Object.entries(COLUMNS).map(([name, value]) =>
        html("td", { "data-column": name }, String(value({ ...tally, luck }))),
      ),
    );
  const headings = ["Who", ...Object.keys(COLUMNS)].map((name) => html("th", { scope: "col" }, name));
  openSheet(outcome, [
    Object.entries(luck).map(
      ([side, told]) => told && html("p", {}, html("b", {}, `${SIDES[side]}, dice that succeeded: `), told),
    ),
    html("div", { class: "tallies" }, html("table", {}, html("tr", {}, headings), summary.map(row))),
    html("p", { class: "quiet" }, "Luck counts each die that had a number to reach, and compares it with the odds."),
  ]);
}
