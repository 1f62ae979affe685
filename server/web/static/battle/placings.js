// Tells from two views how a miniature that was just put down has fared.

import { distance } from "../plan.js";
import { without } from "./recent.js";

/** @import { BattleView } from "views" */

const SAME_PLACE = 0.05;

const isAt = (one, other) => distance(one, other) < SAME_PLACE;

/** @param {BattleView} view */
const figureIn = (view, figure) => view.table.figures.find(({ id }) => id === figure);

/** @param {BattleView} view */
const drawn = (view, kind, role) => view.drawings.filter((each) => each.kind === kind && each.roles.includes(role));

/** @param {BattleView} view */
const hasGhost = (view, role, at) => drawn(view, "ghost", role).some((ghost) => isAt(ghost.at, at));

// Lists the ghosts of the last order whose figures have since been moved or turned.
/** @param {BattleView} last @param {BattleView} live */
const triedGhosts = (last, live) =>
  last.prompt.ghosts.filter(({ figure }) => {
    const [before, after] = [figureIn(last, figure), figureIn(live, figure)];
    return before && after && !(isAt(before.at, after.at) && before.heading === after.heading);
  });

// Says whether an ordered miniature has reached its place, or the camera has seen a chore done.
/** @param {BattleView} last @param {BattleView} live */
export function isInPlace(last, live) {
  const isAccepted = ({ figure, at }) =>
    hasGhost(live, "arrived", at) || (isAt(figureIn(live, figure).at, at) && !hasGhost(live, "awaited", at));
  const [before, after] = [last, live].map(({ chores }) => chores.filter(({ is_a_question }) => !is_a_question).length);
  return triedGhosts(last, live).some(isAccepted) || (live.version === last.version && after < before);
}

// Gives the inches by which an ordered miniature has missed its ghost, or null if none has.
/** @param {BattleView} last @param {BattleView} live */
export function missedBy(last, live) {
  const missed =
    live.prompt.ghosts.length > 0 && triedGhosts(last, live).find(({ at }) => hasGhost(live, "awaited", at));
  return missed ? distance(figureIn(live, missed.figure).at, missed.at) : null;
}

// Says whether a move has just been made that the rules do not allow.
/** @param {BattleView} last @param {BattleView} live */
export function hasGoneTooFar(last, live) {
  const [before, after] = [last, live].map((view) => drawn(view, "trail", "too-far").map(({ shapes }) => shapes[0]));
  return without(after, before).length > 0;
}
