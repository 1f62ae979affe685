// The top of one wall, as points from one end to the other. Each is a share of the wall's length and one of the
// piece's height, so a top fits a wall of any size. Two points at the same place along it make a step.

export const MAX_POINTS = 20;

export const level = (height) => [
  [0, height],
  [1, height],
];

export const SLOPING = [
  [0, 1],
  [0.35, 1],
  [1, 0.15],
];

export const BROKEN = [
  [0, 0.55],
  [0.15, 1],
  [0.35, 0.9],
  [0.55, 0.35],
  [0.75, 0.65],
  [1, 0.25],
];

export const isFull = (top) => top.every(([, height]) => height === 1);
export const isMissing = (top) => top.every(([, height]) => height === 0);

export const reversed = (top) => top.map(([along, height]) => [1 - along, height]).reverse();

// Gives the heights just before and just after a place, which differ at a step. Beyond its ends a top is level.
function heightsAt(top, place) {
  const there = top.filter(([along]) => along === place);
  if (there.length > 0) return [there[0][1], there.at(-1)[1]];
  const next = top.findIndex(([along]) => along > place);
  const [[start, low], [end, high]] = next > 0 ? top.slice(next - 1) : level(top.at(next)[1]);
  const height = low + ((high - low) * (place - start)) / (end - start);
  return [height, height];
}

export const heightAt = (top, place) => Math.max(...heightsAt(top, place));

// Moves a top's points along, so that its ends come at `start` and `end`.
const spanning = (top, start, end) => top.map(([along, height]) => [start + along * (end - start), height]);

// Gives the part of a top between two places, as the top of a wall of its own.
export function partOf(top, start, end) {
  const within = top.filter(([along]) => along > start && along < end);
  const points = [[start, heightsAt(top, start)[1]], ...within, [end, heightsAt(top, end)[0]]];
  return points.map(([along, height]) => [(along - start) / (end - start), height]);
}

// Gives the top of one wall that is made of two, which meet at `place`.
export function joined(first, second, place) {
  const points = withoutRepeats([...spanning(first, 0, place), ...spanning(second, place, 1)]);
  const isInLine = (point, index) =>
    point[0] === place && heightsAt(without(points, index), place).every((height) => isSame(height, point[1]));
  return points.filter((point, index) => index === 0 || index === points.length - 1 || !isInLine(point, index));
}

// Gives the top of a wall from a file's stretches of it, each with its `top` and the places of its `start` and `end`.
// The lowest counts, and where there is none the wall has its full height.
export function lowestOf(stretches) {
  const tops = stretches.map(({ top, start, end }) => {
    const own = spanning(partOf(top, 0, 1), start, end);
    return [[Math.min(start, end), 1], ...(start < end ? own : own.reverse()), [Math.max(start, end), 1]].map(
      ([along, height]) => [Number(along.toFixed(4)), height],
    );
  });
  const inner = tops.flatMap((top) => top.map(([along]) => along)).filter((along) => along > 0 && along < 1);
  const points = [0, ...new Set(inner.sort((a, b) => a - b)), 1].flatMap((along) =>
    [0, 1].map((side) => [along, Math.min(1, ...tops.map((top) => heightsAt(top, along)[side]))]),
  );
  return withoutRepeats(points.slice(1, -1));
}

const isSame = (one, other) => Math.abs(one - other) < 1e-6;

const without = (points, index) => points.filter((_, each) => each !== index);

const withoutRepeats = (points) =>
  points.filter((point, index) => index === 0 || !point.every((part, axis) => isSame(part, points[index - 1][axis])));
