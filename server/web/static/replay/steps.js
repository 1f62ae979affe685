// Gives each step of a battle its whole table, so that the player can seek to any of them without delay.

/** @import { Playback, PlaybackStep, ReplayFigure } from "views" */

/** @param {Playback} playback */
export function stepsOf({ size, steps: changes, photos, notes, snapshots }) {
  const figures = /** @type {Map<string, ReplayFigure>} */ (new Map());
  let displayList = {};
  const steps = changes.map((step) => {
    for (const [id, figure] of step.figures) figure ? figures.set(id, figure) : figures.delete(id);
    displayList = { ...displayList, ...step.display_list };
    const table = { size, figures: [...figures.values()] };
    return { ...step, table, displayList, photoUrl: photos[step.photo] ?? null, notes: [], snapshots: [] };
  });
  for (const note of notes) steps[note.step].notes.push(note);
  for (const snapshot of snapshots) steps[snapshot.step].snapshots.push(snapshot);
  return steps;
}

/** @param {PlaybackStep[]} steps */
export const roundStarts = (steps) =>
  [...steps.keys()].filter((index) => steps[index].round !== steps[index - 1]?.round);

export const casualtyIndices = (steps) => [...steps.keys()].filter((index) => steps[index].casualties.length > 0);

// Joins each figure's moves end to end.
/** @param {PlaybackStep} step */
export function routesOf(step) {
  const routes = new Map();
  for (const { figure, path } of step.moves) routes.set(figure, [...(routes.get(figure) ?? []), ...path]);
  return routes;
}
