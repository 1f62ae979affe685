// The one thing that the game is waiting for: its words, its dice and its buttons.

import { drawKeypad, drawOption, mainIf } from "../answers.js";
import { button, html, isSpectator } from "../dom.js";

/** @import { BattleView } from "views" */

/** @param {BattleView} live */
export function drawPrompt(live, on) {
  const { prompt, table } = live;
  const { dice, options, ghosts } = prompt;
  const actor = table.figures.find(({ id }) => id === prompt.figure);
  const ranked = (wanted) => options.filter(({ rank }) => rank === wanted).map((option) => drawOption(option, on));
  const byHand = dice && [drawKeypad(dice, on.answer), drawOutcomes(dice.outcomes, on)];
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

  return [
    html(
      "div",
      { class: "lead" },
      actor?.side === "enemy" && drawMiniaturePhoto(actor, live),
      html("h2", {}, prompt.text),
    ),
    prompt.warnings.map((warning) => html("p", { class: "warning" }, warning)),
    hint && html("p", { class: dice ? "odds" : "hint" }, hint),
    dice && (dice.by_hand ? byHand : roll),
    (!isWatched || mayMissIt) && onTheGhost,
    isWatched &&
      live.camera.simulated &&
      button(`Move ${ghosts.length > 1 ? "them" : "it"} for me`, () => on.act("handle", { obeys: true }), mainIf(true)),
    ranked("main"),
    html("div", { class: "row choices" }, ranked("plain")),
    more.length > 0 && html("details", {}, html("summary", {}, "More"), html("div", { class: "row choices" }, more)),
  ];
}

// Draws the camera's close-up of a miniature, so that it can be told from similar ones.
/** @param {BattleView} live */
export function drawMiniaturePhoto(figure, live) {
  const { tabs, camera } = live;
  if (isSpectator || !(figure.id in tabs && camera?.frame)) return null;
  const src = `/api/miniature.jpg?${new URLSearchParams({ id: figure.miniature, frame: String(camera.frame) })}`;
  const picture = html("img", { src, alt: "", error: () => picture.remove() });
  return html("figure", {}, picture, html("figcaption", {}, `tab ${tabs[figure.id]}`));
}

/** @param {BattleView} live */
function orderHint({ camera }, isWatched) {
  if (!isWatched) return "Put it on the ghost.";
  return `${camera.simulated ? "Drag" : "Move"} it onto the ghost.`;
}

function drawOutcomes(outcomes, on) {
  const buttons = outcomes.map((outcome) => drawOption(outcome, on));
  return buttons.length > 0 && html("div", { class: "row outcomes", role: "group", "aria-label": "Outcome" }, buttons);
}
