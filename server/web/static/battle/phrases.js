// Chooses the words to speak: few for what has happened, and all that the player needs for what is wanted.

import { neededWords } from "../dice.js";
import { labelOf } from "../plan.js";
import { newIn } from "./recent.js";

/** @import { BattleView, NewsItem } from "views" */

const sentencesOf = (text) =>
  text
    .replace(/([.?]) (?=\D|\d+ )/g, "$1\n")
    .split("\n")
    .filter(Boolean);

/** @param {BattleView} last @param {BattleView} live */
export function resultsSince(last, live) {
  const { news, prompt } = live;
  // The plain lines before any dice mostly repeat the prompt that was answered.
  const firstRoll = news.findIndex(({ kind }) => kind !== "line" && kind !== "effect");
  const isWorthSaying = (item) =>
    item.kind !== "line" || /^Round \d+\.$/.test(item.text) || (firstRoll >= 0 && news.indexOf(item) > firstRoll);
  const results = new Set(newIn("news", last, live).filter(isWorthSaying).map(briefly));
  return [...results].filter((text) => text && !prompt.text.startsWith(text.slice(0, -1)));
}

/** @param {NewsItem} item */
function briefly({ kind, headline, target, text, throws }) {
  const sentences = sentencesOf(text);
  if (kind === "miss") return "Miss.";
  if (kind === "hit") return headline === "Hit" ? `${target} is hit.` : `${headline} ${target}.`;
  if (kind === "casualty") return headline && sentences.length !== 1 ? `${headline}.` : text;
  // What a damage roll did comes next. Another roll's words end with its outcome.
  if (kind === "roll") return throws[0].purpose === "Damage" ? "" : (sentences.at(-1) ?? "");
  return text;
}

/** @param {BattleView} live */
export function wantedIn(live) {
  const { prompt, chores } = live;
  // Odds are for reading, and the dice are said with the prompt.
  const isWorthSaying = (hint) => !hint.includes("%") && !(prompt.dice && /^Roll \d+ dic?e\.$/.test(hint));
  return {
    asked: [prompt.text, whoCanAct(live), diceToRoll(prompt)].filter(Boolean).join(" "),
    warnings: prompt.warnings,
    advice: prompt.advice ? [prompt.advice] : [],
    hints: sentencesOf(prompt.hint).filter(isWorthSaying),
    chores: chores.map(({ text }) => text),
  };
}

/** @param {BattleView} live */
function whoCanAct({ prompt, table, standing }) {
  if (prompt.figure || standing.round === 0) return "";
  const nameOf = (figure) => table.units?.find(({ id }) => id === figure.unit)?.name ?? figure.unit ?? labelOf(figure);
  const names = [...new Set(table.figures.filter(({ id }) => prompt.movers.includes(id)).map(nameOf))];
  return names.every((name) => prompt.text.includes(name)) ? "" : `${names.join(" or ")} can act.`;
}

/** @param {BattleView["prompt"]} prompt */
function diceToRoll({ dice, text }) {
  if (!dice?.by_hand) return "";
  const { count, sides, needs } = dice;
  const kind = sides === 6 ? "" : `${sides}-sided `;
  const aim = needs === null || text.includes(neededWords(needs)) ? "" : `, needing ${neededWords(needs)}`;
  return `Roll ${count === 1 ? `one ${kind}die` : `${count} ${kind}dice`}${aim}.`;
}
