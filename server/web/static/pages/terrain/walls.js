// A draft's walls. The editor keeps a top for each edge of the outline, and a file has stretches that lie anywhere on it.

import { distance } from "../../plan.js";
import { between, dot, edgesOf, minus, nearestOnOutline, signedArea, towards } from "./geometry.js";
import { isFull, isMissing, level, lowestOf, reversed } from "./tops.js";

/** @import { SketchedPiece } from "views" */

const ON_THE_OUTLINE = 0.25;
const AT_THE_CORNER = 0.02;

// Gives a distance that reaches across a linear piece, from one face to the other.
const reachAcross = (outline) =>
  (4.2 * Math.abs(signedArea(outline))) / edgesOf(outline).reduce((sum, ends) => sum + distance(...ends), 0);

const gapTo = (ends, point) => nearestOnOutline(ends, point).gap;

// Lists the edges that are walls. A linear piece's top holds across its thickness, so each run of it has only one:
// the face that has been shaped, or else the longer.
export function wallEdges({ kind, outline, tops }) {
  const edges = edgesOf(outline).map((ends, edge) => ({ ends, edge, length: distance(...ends) }));
  if (kind === "interior") return edges.filter(({ length }) => length > AT_THE_CORNER).map(({ edge }) => edge);
  if (kind !== "linear") return [];
  const rank = ({ edge }) => (isMissing(tops[edge]) ? 1 : isFull(tops[edge]) ? 2 : 0);
  const [faces, reach] = [[], reachAcross(outline)];
  for (const each of edges.sort((a, b) => rank(a) - rank(b) || Math.round(100 * (b.length - a.length))))
    if (!faces.some(({ ends }) => each.ends.every((end) => gapTo(ends, end) <= reach))) faces.push(each);
  return faces.map(({ edge }) => edge).sort((a, b) => a - b);
}

// Gives the top of each edge of a piece.
/** @param {SketchedPiece} piece */
export function topsOf({ kind, outline, height, walls = [] }) {
  const reach = ON_THE_OUTLINE + (kind === "linear" ? reachAcross(outline) : 0);
  const edges = edgesOf(outline);
  const runsAlong = ({ from, to }, ends) => {
    const [first, last] = [from, to].map((point) => nearestOnOutline(ends, point).at);
    const isParallel = Math.abs(dot(towards(from, to), towards(...ends))) > 0.9;
    return isParallel && distance(first, last) > AT_THE_CORNER && gapTo([from, to], between(first, last)) <= reach;
  };
  const faces = wallEdges({ kind, outline, tops: outline.map(() => level(1)) });
  // Each stretch goes on the edge that it lies on, or else on the walls or edges that it runs along, or the nearest.
  const edgesUnder = walls.map((wall) => {
    const along = [...edges.keys()].filter((edge) => runsAlong(wall, edges[edge]));
    const { edge: nearest } = nearestOnOutline(outline, between(wall.from, wall.to));
    if ([wall.from, wall.to].every((end) => gapTo(edges[nearest], end) < AT_THE_CORNER)) return [nearest];
    return [along.filter((edge) => faces.includes(edge)), along, [nearest]].find(({ length }) => length > 0);
  });
  return edges.map(([first, last], edge) => {
    const place = (point) => {
      const [along, length] = [dot(minus(point, first), towards(first, last)), distance(first, last)];
      return [0, 1].find((end) => Math.abs(along - end * length) < AT_THE_CORNER) ?? along / length;
    };
    const stretches = walls
      .filter((_, index) => edgesUnder[index].includes(edge))
      .map(({ from, to, top }) => ({
        start: place(from),
        end: place(to),
        top: top.map(([along, inches]) => [along, height - inches < 0.001 ? 1 : inches / height]),
      }));
    return lowestOf(stretches);
  });
}

// One wall as it is seen from outside, in inches from its bottom left corner.
export class Face {
  left;
  right;

  constructor(draft, edge) {
    const ends = edgesOf(draft.outline)[edge];
    this.draft = draft;
    this.edge = edge;
    this.isReversed = signedArea(draft.outline) < 0;
    [this.left, this.right] = this.isReversed ? ends.reverse() : ends;
    this.length = distance(this.left, this.right);
  }

  // Its top from left to right, in shares.
  get top() {
    return this.#leftToRight(this.draft.tops[this.edge]);
  }

  set top(top) {
    this.draft.tops[this.edge] = this.#leftToRight(top);
  }

  get points() {
    return this.top.map(([along, height]) => [along * this.length, height * this.draft.height]);
  }

  // Its doors and windows. `index` is the place in the draft's list.
  get openings() {
    const { openings, outline, height } = this.draft;
    return this.draft.piece.openings
      .map(({ from, to, ...gap }, index) => {
        const [left, right] = [this.along(from), this.along(to)].sort((a, b) => a - b);
        return { ...gap, top: gap.top ?? height, index, left, right };
      })
      .filter(({ index }) => nearestOnOutline(outline, openings[index].at).edge === this.edge);
  }

  along(point) {
    return dot(minus(point, this.left), towards(this.left, this.right));
  }

  onTheTable(along) {
    return between(this.left, this.right, along / this.length);
  }

  // Moves a point, but not past its neighbours. The first and the last stay at the wall's ends.
  movePoint(index, [along, height]) {
    const { top } = this;
    const isAnEnd = index === 0 || index === top.length - 1;
    const place = isAnEnd ? top[index][0] : clamp(along / this.length, top[index - 1][0], top[index + 1][0]);
    this.top = top.map((point, each) => (each === index ? [place, clamp(height / this.draft.height, 0, 1)] : point));
  }

  addPoint([along, height]) {
    const { top } = this;
    const index = top.findIndex(([place], each) => each > 0 && place >= Math.min(along / this.length, 1));
    this.top = [...top.slice(0, index), top[index], ...top.slice(index)];
    this.movePoint(index, [along, height]);
  }

  removePoint(index) {
    this.top = this.top.filter((_, each) => each !== index);
  }

  // Slides a door or window along the wall, until its left side is at `left`.
  slideOpening(index, left) {
    const gap = this.draft.openings[index];
    const width = Math.min(gap.width, this.length);
    gap.at = this.onTheTable(clamp(left, 0, this.length - width) + width / 2);
  }

  #leftToRight(top) {
    return this.isReversed ? reversed(top) : top;
  }
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
