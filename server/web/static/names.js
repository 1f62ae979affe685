// Where each figure's name goes, so that names keep clear of each other, of the bases and of the table's edge.

import { reachOf } from "./plan.js";

const LONGEST = 18;
const LETTER = 0.6;

// A last letter or number is kept, as it tells one squad from another.
export function shortened(name) {
  const [letters, ending] = [[...name], name.match(/ \w{1,2}$/)?.[0] ?? ""];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1 - ending.length).join("")}…${ending}` : name;
}

// Boxes have `at`, `width` and `height`, on the screen.
const overlap = (one, other) =>
  Math.max(0, (one.width + other.width) / 2 - Math.abs(one.at[0] - other.at[0])) *
  Math.max(0, (one.height + other.height) / 2 - Math.abs(one.at[1] - other.at[1]));

export const baseBox = (plan, figure) => ({
  at: plan.toScreen(figure.at),
  width: 2 * reachOf(figure),
  height: 2 * reachOf(figure),
});

// The first of the spots that is least crowded, moved onto the table if need be.
export function clearest(plan, spots, { width, height }, taken) {
  const inside = (value, half, limit) => Math.min(Math.max(value, half), limit - half);
  const boxes = spots.map(([x, y]) => ({
    at: [inside(x, width / 2, plan.width), inside(y, height / 2, plan.height)],
    width,
    height,
  }));
  const crowding = boxes.map((box) => taken.reduce((sum, other) => sum + overlap(box, other), 0));
  return boxes[crowding.indexOf(Math.min(...crowding))];
}

// A box for each figure, with room for its `lines(figure)` of text.
export function placeNames(plan, figures, lines) {
  const font = plan.fontSize;
  const taken = figures.map((figure) => baseBox(plan, figure));
  return figures.map((figure) => {
    const [[x, y], reach] = [plan.toScreen(figure.at), reachOf(figure) + 0.2 * font];
    const words = lines(figure);
    if (words.length === 0) return { at: [x, y], width: 0, height: 0 };
    const letters = Math.max(words[0].length, 0.8 * (words[1]?.length ?? 0)) + 1;
    const size = { width: LETTER * font * letters, height: 1.1 * font * words.length };
    const [down, aside] = [reach + size.height / 2, reach + size.width / 2];
    const rows = [0, 1, 2].flatMap((row) => [1, -1].map((way) => [x, y + way * (down + 1.11 * font * row)]));
    const box = clearest(plan, [...rows.slice(0, 2), [x + aside, y], [x - aside, y], ...rows.slice(2)], size, taken);
    taken.push(box);
    return box;
  });
}
