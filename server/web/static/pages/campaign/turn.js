// Draws the campaign's turn: what has just happened, and what it is waiting for.

import { drawKeypad, drawOption, mainIf } from "../../answers.js";
import { confirmed } from "../../confirmation.js";
import { bullets, button, html, iconButton, show } from "../../dom.js";
import { details, note, row, titleRow } from "../widgets.js";
import { drawLine } from "./line.js";

/** @import { BasePrompt, CampaignView, DueFight, Option } from "views" */

/** @param {BasePrompt} prompt */
const isAnsweredOnTheSheets = ({ options }) => options.some(({ figure, chosen }) => figure && chosen !== null);

/** @param {Element} slot @param {CampaignView} campaign */
export function drawTurn(slot, campaign, on) {
  const { id, revision, news, prompt, fight } = campaign;
  show(slot, [id, revision, fight], () => [
    drawProgress(campaign, on),
    html("div", { id: "news", "aria-live": "polite", tabindex: 0 }, news.map(drawLine)),
    html("section", { id: "prompt", "aria-live": "polite" }, drawPrompt(prompt, fight, on)),
  ]);
}

// While choices are made on the sheets, the main button stays in reach at the foot of the page.
/** @param {Element} slot @param {CampaignView} campaign */
export function drawOnward(slot, { id, prompt }, on) {
  const main = isAnsweredOnTheSheets(prompt) ? prompt.options.filter(({ rank }) => rank === "main") : [];
  show(slot, [id, main], () => main.map((option) => drawOption(option, on)));
}

/** @param {CampaignView} campaign */
function drawProgress({ heading: { turn, step, steps }, undo, redo }, on) {
  const goTo = (label, name, moment) =>
    iconButton(label, name, () => on.goTo(moment), { disabled: moment === null ? "" : null });
  const reached = steps.indexOf(step);
  return html(
    "header",
    {},
    titleRow(
      html("p", { id: "standing" }, turn > 0 && html("span", {}, `Turn ${turn}: `), step),
      goTo("Undo", "undo-2", undo),
      goTo("Redo", "redo-2", redo),
    ),
    html(
      "div",
      { class: "pips", "aria-hidden": true },
      steps.map((title, index) => html("span", { title, class: index <= reached ? "reached" : null })),
    ),
  );
}

/** @param {BasePrompt} prompt @param {DueFight} fight */
function drawPrompt(prompt, fight, on) {
  const { text, hint, warnings, reasons, options, dice } = prompt;
  // While a battle is on the table, the main button leads to it, and not on without its result.
  /** @type {Option[]} */
  const offered = options.map((option) => (fight && option.rank === "main" ? { ...option, rank: "plain" } : option));
  const ranked = (wanted) =>
    offered.filter(({ rank, figure }) => rank === wanted && !figure).map((option) => drawOption(option, on));
  const setUpAgain = async () =>
    (await confirmed("Set the battle up again?", "Start afresh", "The first try stays in the library.")) &&
    on.goToBattle(true);
  const more = [...ranked("more"), fight?.is_asked_for && fight.battle && button("Set it up again", setUpAgain)].filter(
    Boolean,
  );
  return [
    html("h2", {}, text),
    warnings.map((warning) => html("p", { class: "warning" }, warning)),
    hint && html("p", { class: "hint" }, hint),
    reasons.length > 0 && bullets(reasons),
    dice && [drawKeypad(dice, on.answer), row(button("Roll for me", () => on.answer("roll")))],
    fight && drawBattle(fight, on),
    !isAnsweredOnTheSheets(prompt) && ranked("main"),
    html("div", { class: "row choices" }, ranked("plain")),
    more.length > 0 && details("More", html("div", { class: "row choices" }, more)),
  ];
}

/** @param {DueFight} fight */
function drawBattle({ battle, is_asked_for }, on) {
  if (!battle) return button("Set it up on the table", () => on.goToBattle(false), mainIf(true));
  return [
    note(is_asked_for ? battle.outcome : `${battle.name} · ${battle.outcome}`),
    is_asked_for &&
      !battle.is_over &&
      note("Changes made here do not reach this battle unless you set it up again, under More."),
    battle.is_over && button("Take the result", on.takeResult, mainIf(true)),
    button("Go to the battle", () => on.goToBattle(false), mainIf(!battle.is_over)),
  ];
}
