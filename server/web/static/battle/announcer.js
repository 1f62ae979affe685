// Follows the views, and tells the player by sound and voice what has just happened and what is wanted next.

import { byId, icon, isSpectator } from "../dom.js";
import { resultsSince, wantedIn } from "./phrases.js";
import { hasGoneTooFar, isInPlace, missedBy } from "./placings.js";
import { follows, newIn, without } from "./recent.js";
import { isMuted, play, setMuted } from "./sounds.js";
import { hush, keepOnly, say } from "./voice.js";

/** @import { BattleView } from "views" */

/** @type {BattleView} */
let last = null;
// The last view in which the AI was not thinking. Its thinking hides the prompt, which may then come back unchanged.
/** @type {BattleView} */
let settled = null;
let playersTurn = null;
let hasRolled = false;
const hintsOfTheRound = new Set();

/** @param {BattleView} live */
export function announce(live, isFirstOfStream) {
  const isThinking = live.prompt.key === "thinking";
  const isNewTurn = noteTurn(live);
  if (isFirstOfStream || !follows(last, live) || live.pause || last.pause) {
    hush();
    [last, settled, hasRolled] = [live, live, false];
    return;
  }
  const miss = missedBy(last, live);
  const blows = newIn("events", last, live).map(({ kind }) => kind);
  const sounds = [
    isInPlace(last, live) && "in place",
    (miss !== null || hasGoneTooFar(settled, live)) && "too far",
    blows.includes("hit") && "hit",
    blows.includes("casualty") && "casualty",
    isNewTurn && !isSpectator && "your turn",
  ];
  play(sounds.filter(Boolean));

  hasRolled ||= newIn("news", last, live).some(({ throws }) => throws.length > 0);
  const results = resultsSince(last, live);
  if (miss !== null) results.push(miss < 0.1 ? "Turn it to match its ghost." : `${miss.toFixed(1)}" off its place.`);
  if (!isThinking) keepOnly(Object.values(wantedIn(live)).flat());
  say(results, isThinking ? [] : newlyWanted(live));
  last = live;
  if (!isThinking) [settled, hasRolled] = [live, false];
}

// Notes whose turn it is, and says whether it has just become the player's.
/** @param {BattleView} live */
function noteTurn({ battle, prompt, standing, table }) {
  const sideOf = (figure) => table.figures.find(({ id }) => id === figure)?.side;
  const mayMove = standing.round > 0 && prompt.ghosts.length === 0 && sideOf(prompt.movers[0]) === "player";
  const before = playersTurn;
  if (mayMove) playersTurn = `${battle} ${standing.round} ${standing.phase}`;
  else if (sideOf(prompt.figure) === "enemy") playersTurn = null;
  return mayMove && playersTurn !== before;
}

/** @param {BattleView} live */
function newlyWanted(live) {
  const [before, now] = [settled, live].map(wantedIn);
  if (live.standing.round !== settled.standing.round) hintsOfTheRound.clear();
  // Many hints come back with every figure, and would grow tiresome.
  const hints = without(now.hints, before.hints).filter((hint) => !hintsOfTheRound.has(hint));
  for (const hint of hints) hintsOfTheRound.add(hint);
  // A second roll can be asked for in the words of the first.
  const isAsked = now.asked !== before.asked || hasRolled;
  const chores = without(now.chores, before.chores);
  const warnings = without(now.warnings, before.warnings);
  const advice = isAsked ? now.advice : without(now.advice, before.advice);
  return [...(isAsked ? [now.asked] : []), ...warnings, ...advice, ...hints, ...chores];
}

export function mute(isOn) {
  setMuted(isOn);
  hush();
  drawMute();
}

function drawMute() {
  byId("mute").setAttribute("aria-pressed", isMuted());
  byId("mute").replaceChildren(icon(isMuted() ? "volume-x" : "volume-2"));
}

byId("mute").addEventListener("click", () => mute(!isMuted()));
drawMute();
