// The end of a battle: its result, its heroes, and the ways to look back on it.

import { button, html, icon, isSpectator, link } from "../dom.js";
import { drawFigurePicture } from "../portraits.js";
import { openSharing } from "../replay/sharing.js";

/** @import { BattleView, Playback, Tally } from "views" */

const RESULTS = { player: ["Victory", "trophy"], enemy: ["Defeat", "skull"], draw: ["A draw", "flag"] };
const HEROES = { player: 2, enemy: 1 };

/** @param {BattleView} live */
export const isOver = ({ prompt, pause, standing }) => Boolean(standing.result) && prompt.key === "over" && !pause;

/** @param {BattleView} live @param {Playback | null} playback */
export function drawEnding(live, playback) {
  const { result } = live.standing;
  const [words, picture] = RESULTS[result] ?? ["It is over", "flag"];
  const share = button([icon("share"), "Share"], () => openSharing(live.battle, playback), {
    class: "with-icon",
    disabled: playback ? null : "",
  });
  const replay = link([icon("film"), "Replay"], `/replay/${live.battle}`, { class: "with-icon" });
  const heroes = playback ? heroesOf(playback).map((tally) => drawHero(tally, live)) : [];
  return [
    html("h2", { class: result }, icon(picture), words),
    heroes.length > 0 && html("ul", { "aria-label": "Heroes", tabindex: 0 }, heroes),
    !isSpectator && html("div", { class: "row" }, share, replay),
  ];
}

/** @param {Tally} tally */
const hitsOf = ({ hits, blows }) => hits + blows;

// Picks those of each side who felled the most, and then hit the most.
/** @param {Playback} playback */
function heroesOf({ summary }) {
  const ranked = summary
    .map(({ tally }) => tally)
    .filter((tally) => tally.felled + hitsOf(tally) > 0)
    .sort((one, other) => other.felled - one.felled || hitsOf(other) - hitsOf(one));
  return Object.entries(HEROES).flatMap(([side, most]) => ranked.filter((each) => each.side === side).slice(0, most));
}

/** @param {Tally} tally @param {BattleView} live */
function drawHero(tally, live) {
  const score = (number, word) => html("span", { class: "score" }, html("b", {}, `${number}`), word);
  return html(
    "li",
    { class: tally.side },
    drawFigurePicture(tally.figure, live),
    html("p", {}, html("b", {}, tally.name), html("small", {}, tally.fate || "Still standing")),
    score(tally.felled, "felled"),
    score(hitsOf(tally), hitsOf(tally) === 1 ? "hit" : "hits"),
  );
}
