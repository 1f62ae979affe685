// Every beat of a battle with its whole table, worked out once so that any of them can be shown at once.

export function reelOf({ size, beats, photos, notes, snapshots }) {
  const figures = new Map();
  let [terrain, objectives] = [[], []];
  const reel = beats.map((beat) => {
    for (const [id, figure] of beat.figures) figure ? figures.set(id, figure) : figures.delete(id);
    [terrain, objectives] = [beat.terrain ?? terrain, beat.objectives ?? objectives];
    const table = { size, terrain, objectives, figures: [...figures.values()] };
    return { ...beat, table, photo: photos[beat.photo] ?? null, notes: [], snapshots: [] };
  });
  for (const note of notes) reel[note.beat].notes.push(note);
  for (const snapshot of snapshots) reel[snapshot.beat].snapshots.push(snapshot);
  return reel;
}

export const roundStarts = (reel) => [...reel.keys()].filter((step) => reel[step].round !== reel[step - 1]?.round);

export const casualtySteps = (reel) => [...reel.keys()].filter((step) => reel[step].casualties.length > 0);

// Each figure's moves, end to end.
export function routesOf(beat) {
  const routes = new Map();
  for (const { figure, path } of beat.moves) routes.set(figure, [...(routes.get(figure) ?? []), ...path]);
  return routes;
}
