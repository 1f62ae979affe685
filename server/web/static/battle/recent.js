// Works out what is new in a view, for the board's motion, the sounds and the voice.

/** @import { BattleView } from "views" */

// Says whether play has gone on from one view to the other. It has not after a load, an undo or a change of battle.
/** @param {BattleView | null} last @param {BattleView} live */
export const follows = (last, live) => last?.battle === live.battle && live.moment >= last.moment;

/** @type {<Item>(items: Item[], old: Item[]) => Item[]} */
export function without(items, old) {
  const known = new Set(old.map((each) => JSON.stringify(each)));
  return items.filter((each) => !known.has(JSON.stringify(each)));
}

// The log's last entry can grow, when the AI has finished thinking.
/** @type {<List extends "events" | "news">(list: List, last: BattleView, live: BattleView) => BattleView[List]} */
export const newIn = (list, last, live) =>
  without(/** @type {any[]} */ (live[list]), last[list]).filter(({ entry }) => entry >= last.moment - 1);
