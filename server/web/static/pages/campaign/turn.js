// Draws the campaign's turn: what has just happened, and what it is waiting for.

import { drawKeypad, drawOption, mainIf } from "../../answers.js";
import { confirmed } from "../../confirmation.js";
import { bullets, button, html, link, show } from "../../dom.js";
import { details, note, paragraph, row, tightRow, titleRow } from "../widgets.js";

/** @import { BasePrompt, CampaignView, DueFight, Option } from "views" */

/** @param {Element} slot @param {CampaignView} campaign */
export function drawTurn(slot, campaign, showsJournal, on) {
  const { id, heading, news, prompt } = campaign;
  const isRedrawn = show(slot, [id, campaign.revision, campaign.fight, showsJournal], () => [
    drawHeading(campaign, on),
    html(
      "div",
      { id: "news", "aria-live": "polite" },
      news.map((line) => paragraph(line)),
    ),
    html("section", { id: "prompt", "aria-live": "polite" }, drawPrompt(prompt, campaign.fight, on)),
    tightRow(
      showsJournal ? link("Sheets", `#${id}`) : link("Journal", `#${id}/journal`),
      link("Print", `/api/campaigns/${id}/sheets.pdf`, { target: "_blank" }),
      button("Options", () => on.openForm("options")),
      link("Campaigns", "#all"),
    ),
  ]);
  if (isRedrawn) document.title = `${heading.name} · Tablesight`;
}

/** @param {CampaignView} campaign */
function drawHeading({ heading: { name, turn, step, steps, summary }, undo, redo }, on) {
  const goTo = (sign, label, moment) =>
    button(sign, () => on.goTo(moment), { "aria-label": label, disabled: moment === null ? "" : null });
  const reached = steps.indexOf(step);
  return html(
    "header",
    {},
    titleRow(html("h1", {}, name), goTo("↶", "Undo", undo), goTo("↷", "Redo", redo)),
    html("p", { id: "standing" }, html("b", {}, turn ? `Turn ${turn}: ${step}` : step), ` · ${summary}`),
    html(
      "div",
      { class: "pips", "aria-hidden": true },
      steps.map((title, index) => html("span", { title, class: index <= reached ? "reached" : null })),
    ),
  );
}

/** @param {BasePrompt} prompt @param {DueFight} fight */
function drawPrompt({ text, hint, warnings, reasons, options, dice }, fight, on) {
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
    ranked("main"),
    html("div", { class: "row choices" }, ranked("plain")),
    more.length > 0 && details("More", html("div", { class: "row choices" }, more)),
  ];
}

/** @param {DueFight} fight */
function drawBattle({ battle, is_asked_for }, on) {
  if (!battle) return button("Set it up on the table", () => on.goToBattle(false), mainIf(true));
  return [
    note(is_asked_for ? battle.outcome : `${battle.name} · ${battle.outcome}`),
    is_asked_for && !battle.is_over && note("A change made here reaches the table if you set it up again, under More."),
    battle.is_over && button("Take the result", on.takeResult, mainIf(true)),
    button("Go to the battle", () => on.goToBattle(false), mainIf(!battle.is_over)),
  ];
}
