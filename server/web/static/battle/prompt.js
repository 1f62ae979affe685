// The one thing that the game is waiting for: its words, its dice and its buttons.

import { drawKeypad, drawOption, mainIf } from "../answers.js";
import { button, classes, html } from "../dom.js";
import { drawFigurePicture } from "../portraits.js";

/** @import { BattleView } from "views" */

const LONG_PROMPT = 48;
const MAX_WORDED_OUTCOMES = 4;

// The main button or the keypad comes last, so that it stays in one place from prompt to prompt.
/** @param {BattleView} live */
export function drawPrompt(live, on) {
  const { prompt, table } = live;
  const { dice, options, ghosts } = prompt;
  const actor = table.figures.find(({ id }) => id === prompt.figure);
  const ranked = (wanted) => options.filter(({ rank }) => rank === wanted).map((option) => drawOption(option, on));
  const byHand = dice && [drawKeypad(dice, on.answer), drawOutcomes(dice.outcomes, on)].flat();
  const roll = dice && button(dice.by_hand ? "Roll for me" : "Roll", () => on.answer("roll"), mainIf(!dice.by_hand));
  const isOrdered = ghosts.length > 0 && !dice;
  const isWatched = isOrdered && prompt.camera_will_notice;
  const [words, arrival] = ghosts.length > 1 ? ["They are in place", "arrived"] : ["It is on the ghost", ghosts[0]];
  const onTheGhost = isOrdered && button(words, () => on.answer(arrival), mainIf(!isWatched));
  // Tabs can keep a miniature from touching its opponent, and a squad need not stand on its ghosts.
  const mayMissIt = ghosts.length > 1 || live.drawings.some(({ roles }) => roles.includes("melee"));
  const more = [dice && (dice.by_hand ? roll : byHand), isWatched && !mayMissIt && onTheGhost, ranked("more")]
    .flat()
    .filter(Boolean);
  const hint = prompt.hint || (isOrdered && orderHint(live, isWatched));
  const reveal = ({ target }) => target.open && target.scrollIntoView({ block: "nearest" });

  return [
    html(
      "div",
      { class: "lead" },
      actor && drawFigurePicture(actor.id, live, { withTab: true }),
      html("h2", { class: classes(prompt.text.length > LONG_PROMPT && "long") }, prompt.text),
    ),
    prompt.warnings.map((warning) => html("p", { class: "warning" }, warning)),
    hint && (dice || !prompt.advice) && html("p", { class: dice ? "odds" : "hint" }, hint),
    prompt.advice && html("p", { class: "advice" }, prompt.advice),
    html(
      "div",
      { class: "options" },
      html("div", { class: "row choices" }, isWatched && mayMissIt && onTheGhost, ranked("plain")),
      more.length > 0 &&
        html("details", { toggle: reveal }, html("summary", {}, "More"), html("div", { class: "row choices" }, more)),
    ),
    dice && (dice.by_hand ? byHand : roll),
    !isWatched && onTheGhost,
    isWatched &&
      live.camera.simulated &&
      button(`Move ${ghosts.length > 1 ? "them" : "it"} for me`, () => on.act("handle", { obeys: true }), mainIf(true)),
    ranked("main"),
  ];
}

/** @param {BattleView} live */
function orderHint({ camera }, isWatched) {
  if (!isWatched) return "Put it on the ghost.";
  return `${camera.simulated ? "Drag" : "Move"} it onto the ghost.`;
}

// Draws the answers that stand in for the dice. A long run of counts is shown as bare numbers.
/** @param {import("views").Option[]} outcomes */
function drawOutcomes(outcomes, on) {
  if (outcomes.length === 0) return null;
  const areCounts = outcomes.length > MAX_WORDED_OUTCOMES && outcomes.every(({ key }) => /^\d+$/.test(key));
  const count = ({ key, label }) => button(key, () => on.answer(key), { "aria-label": label });
  return [
    areCounts && html("p", { class: "quiet" }, "Or tap how many succeeded"),
    html(
      "div",
      { class: classes("row outcomes", areCounts && "numbers"), role: "group", "aria-label": "Outcome" },
      outcomes.map((outcome) => (areCounts ? count(outcome) : drawOption(outcome, on))),
    ),
  ];
}
