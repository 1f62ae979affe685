// Points and outlines, in inches.

import { distance, middleOf } from "../../plan.js";

export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1]];
export const minus = (a, b) => plus(a, b, -1);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const leftOf = (way) => [-way[1], way[0]];
export const towards = (from, to) => minus(to, from).map((along) => along / (distance(from, to) || 1));
export const between = (a, b, share = 0.5) => plus(a, minus(b, a), share);
export const bearing = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

export function turned(point, about, radians) {
  const arm = minus(point, about);
  return plus(plus(about, arm, Math.cos(radians)), leftOf(arm), Math.sin(radians));
}

/** @returns {[number[], number[]][]} */
export const edgesOf = (outline) => outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);

export function nearestOnOutline(outline, point) {
  const onEach = edgesOf(outline).map(([start, end], edge) => {
    const along = Math.min(Math.max(dot(minus(point, start), towards(start, end)), 0), distance(start, end));
    const at = plus(start, towards(start, end), along);
    return { edge, start, end, along, at, gap: distance(at, point) };
  });
  return onEach.reduce((best, each) => (each.gap < best.gap ? each : best));
}

/** @param {number[][]} outline @param {number[]} point */
export function isInside(outline, [x, y]) {
  const crosses = ([a, b]) => a[1] > y !== b[1] > y && x < between(a, b, (y - a[1]) / (b[1] - a[1]))[0];
  return edgesOf(outline).filter(crosses).length % 2 === 1;
}

// Gives the outline with one edge moved straight out or in, as far as `by` goes that way.
export function withEdgeMoved(outline, edge, by) {
  const out = leftOf(towards(...edgesOf(outline)[edge]));
  const isOnIt = (index) => index === edge || index === (edge + 1) % outline.length;
  return outline.map((corner, index) => (isOnIt(index) ? plus(corner, out, dot(by, out)) : corner));
}

export const keptInside = (outline, point) => (isInside(outline, point) ? point : nearestOnOutline(outline, point).at);

/** @param {number[]} corner @param {number[]} opposite */
export const rectangle = ([x, y], [otherX, otherY]) => [
  [x, y],
  [otherX, y],
  [otherX, otherY],
  [x, otherY],
];

export const circle = (centre, rim) =>
  Array.from({ length: 12 }, (_, step) => turned(rim, centre, (step * Math.PI) / 6));

export function wall(start, end, thickness = 0.3) {
  const aside = leftOf(towards(start, end));
  return [
    plus(start, aside, -thickness / 2),
    plus(end, aside, -thickness / 2),
    plus(end, aside, thickness / 2),
    plus(start, aside, thickness / 2),
  ];
}

export function crossesItself(outline) {
  const side = (edge, point) => dot(leftOf(minus(edge[1], edge[0])), minus(point, edge[0]));
  const straddles = (edge, other) => side(edge, other[0]) * side(edge, other[1]) < -1e-9;
  return edgesOf(outline).some((edge, _, edges) =>
    edges.some((other) => straddles(edge, other) && straddles(other, edge)),
  );
}

// Returns the outline at half its size, or if that would leave a concave outline, a ring in its widest part.
export function hilltop(outline) {
  const half = outline.map((corner) => between(middleOf(outline), corner));
  if (half.every((one) => half.every((other) => isInside(outline, between(one, other))))) return half;
  const room = (point) => (isInside(outline, point) ? nearestOnOutline(outline, point).gap : 0);
  const spots = outline.flatMap((one) => outline.map((other) => between(one, other)));
  const best = spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  return circle(best, plus(best, [room(best) / 2, 0])).filter((_, index) => index % 2);
}

// It is positive if the corners run anticlockwise.
export const signedArea = (outline) => edgesOf(outline).reduce((sum, [a, b]) => sum + dot(leftOf(a), b) / 2, 0);

// Gives the place to which a point is carried when an outline's corners move to `pulled`. A point on an edge keeps its
// share of that edge, and any other keeps its mean value coordinates (Hormann and Floater, 2006).
export function carried(point, outline, pulled) {
  const { edge, start, end, along, gap } = nearestOnOutline(outline, point);
  if (gap < 0.01) return between(...edgesOf(pulled)[edge], along / (distance(start, end) || 1));
  const halfTangents = edgesOf(outline).map((ends) => {
    const [a, b] = ends.map((corner) => towards(point, corner));
    return dot(leftOf(a), b) / (1 + dot(a, b));
  });
  const weights = outline.map(
    (corner, index) => (halfTangents.at(index - 1) + halfTangents[index]) / distance(point, corner),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  return pulled.reduce((sum, corner, index) => plus(sum, corner, weights[index] / total), [0, 0]);
}
