// A terrain piece while it is being edited. Its walls, doors, floors and ladders follow its outline wherever that is pulled.

import { distance, middleOf } from "../../plan.js";
import {
  between,
  carried,
  crossesItself,
  dot,
  edgesOf,
  hilltop,
  keptInside,
  leftOf,
  minus,
  nearestOnOutline,
  plus,
  rectangle,
  towards,
  turned,
} from "./geometry.js";
import { lookOf, LOOKS } from "./looks.js";
import { heightAt, isFull, joined, partOf } from "./tops.js";
import { topsOf, wallEdges } from "./walls.js";

/** @import { Sketch } from "views" */

export const OPENINGS = { door: { width: 1.4, sill: 0, top: 1.8 }, window: { width: 1, sill: 0.6, top: 1.5 } };
const DEFAULT_STOREY = 2.2;
const ON_TOP = 0.4;
const ON_A_WALL = 0.25;
const SHORTEST_EDGE = 0.05;
// The usual part floors, in a square that stands for the piece and runs from -1 to 1.
const PART_FLOORS = { half: rectangle([-1, -1], [0, 1]), corner: rectangle([-1, -1], [0, 0]) };

const rounded = (point) => point.map((along) => Number(along.toFixed(3)));

const asInAFile = (floor) => (floor.outline ? { ...floor, outline: floor.outline.map(rounded) } : floor.height);

export class TerrainDraft {
  // The constructor copies these from the sketch and its piece.
  sketch;
  isPinned;
  at;
  heading;
  kind;
  outline;
  ladders;
  cover;
  impassable;
  climbable;
  roof;

  // `isPinned` says that the camera has its tags, so they stay put when the outline is moved.
  /** @param {Sketch} sketch */
  constructor(sketch, isPinned) {
    const { piece } = sketch;
    Object.assign(this, structuredClone({ ...piece, at: sketch.at, heading: sketch.heading }), { sketch, isPinned });
    this.name = sketch.is_new ? "" : (piece.name ?? piece.id);
    this.look = lookOf(piece);
    this.isMeasured = !sketch.is_new || sketch.tags.some(({ z }) => z > 0);
    this.openings = piece.openings.map(({ from, to, ...gap }) => ({
      ...gap,
      at: nearestOnOutline(piece.outline, between(from, to)).at,
      width: distance(from, to),
    }));
    this.tops = topsOf(piece);
    this.floors = piece.floors
      .map((floor) => (typeof floor === "number" ? { height: floor, outline: null } : { ...floor }))
      .sort((a, b) => a.height - b.height);
    this.tags = sketch.tags.map((tag) => ({
      ...tag,
      isOnTop: tag.z > 0 && Math.abs(tag.z - this.top) < ON_TOP,
      lift: tag.z - this.elevation,
    }));
    const isAnEdge =
      this.look === "ramp" && this.crest.every((end) => this.outline.some((corner) => distance(corner, end) < 0.01));
    this.highEdge = isAnEdge ? nearestOnOutline(this.outline, between(...this.crest)).edge : null;
    if (sketch.is_new) this.difficult = LOOKS[this.look].difficult ?? false;
  }

  get top() {
    return this.elevation + this.height;
  }

  // The height of the ground floor and of each floor above it.
  get storeys() {
    return [0, ...this.floors.map(({ height }) => height)];
  }

  get middle() {
    return middleOf(this.outline);
  }

  // The height at which the picture shows its outline truly. A tag on top gives that best.
  get level() {
    const top = this.tags.find(({ isOnTop, z }) => isOnTop && z > 0)?.z ?? this.top;
    return ["wall", "block", "walkway", "ruin", "building"].includes(this.look) ? top : this.elevation;
  }

  get piece() {
    const isIndoors = this.kind === "interior";
    const crest = this.highEdge === null ? this.crest : edgesOf(this.outline)[this.highEdge];
    const inside = (points) => points.map((point) => rounded(keptInside(this.outline, point)));
    const { kind, elevation, difficult, impassable, climbable, roof } = this;
    const height = kind === "field" && this.sketch.piece.kind !== "field" ? 0 : this.height;
    return {
      ...this.sketch.piece,
      ...{ kind, height, elevation, difficult, impassable, climbable, roof },
      cover: this.cover,
      name: this.name.trim() || LOOKS[this.look].label.split(/,| or /)[0].toLowerCase(),
      outline: this.outline.map(rounded),
      crest: inside(crest),
      ladders: this.canBeClimbed ? inside(this.ladders) : [],
      openings: isIndoors ? this.openings.map((gap) => this.#inTheWall(gap)) : [],
      walls: this.#walls,
      floors: isIndoors ? this.floors.map(asInAFile) : [],
    };
  }

  get #walls() {
    const edges = edgesOf(this.outline.map(rounded));
    const inInches = ([along, height]) => [
      Number(along.toFixed(4)),
      Math.min(Number((height * this.height).toFixed(3)), this.height),
    ];
    return wallEdges(this)
      .filter((edge) => !isFull(this.tops[edge]))
      .map((edge) => ({ from: edges[edge][0], to: edges[edge][1], top: this.tops[edge].map(inInches) }));
  }

  // Says why it cannot be saved or pictured, if that is for a reason that a finger can mend.
  get fault() {
    const crossed =
      this.kind === "interior" ? this.floors.findIndex(({ outline }) => outline && crossesItself(outline)) : -1;
    if (crossesItself(this.outline)) return "The outline crosses itself. Pull its corners apart.";
    return crossed >= 0 ? `The outline of floor ${crossed + 1} crosses itself. Pull its corners apart.` : null;
  }

  get hasWalls() {
    return wallEdges(this).length > 0;
  }

  // Names the parts that it has been given, and that its present kind cannot have.
  get unusedParts() {
    const [isIndoors, edges] = [this.kind === "interior", wallEdges(this)];
    return [
      this.tops.some((top, edge) => !isFull(top) && !edges.includes(edge)) && "low or missing walls",
      ...(isIndoors ? [] : new Set(this.openings.map(({ kind }) => `${kind}s`))),
      !isIndoors && this.floors.length > 0 && "floors",
      !this.canBeClimbed && this.ladders.length > 0 && "ladders",
    ].filter(Boolean);
  }

  get canBeClimbed() {
    return ["linear", "block", "interior"].includes(this.kind);
  }

  get saved() {
    const tags = this.tags.map(({ isOnTop, lift, ...tag }) => ({
      ...tag,
      z: isOnTop ? this.elevation + this.piece.height : this.elevation + Math.max(lift, 0),
    }));
    return { ...this.sketch, piece: this.piece, at: rounded(this.at), heading: this.heading, tags };
  }

  // Copies all that Undo can take back, which is everything but the name.
  snapshot() {
    return structuredClone(
      Object.fromEntries(Object.entries(this).filter(([key]) => key !== "sketch" && key !== "name")),
    );
  }

  restore(snapshot) {
    Object.assign(this, structuredClone(snapshot));
  }

  // Gives the draft of a new piece like this one, with no tags.
  copy(name) {
    const sketch = { ...this.saved, tags: [], is_new: true, opened: null };
    return Object.assign(new TerrainDraft(sketch, false), { name, difficult: this.difficult, isMeasured: true });
  }

  // Changes the kind of piece. A measured height is kept, and so is that of a building with floors.
  become(look) {
    if (look === this.look) return;
    const { kind, height, elevation = 0, roof = false, difficult = false } = LOOKS[look];
    const isKnown = this.top > 0 && (this.isMeasured || this.floors.length > 0);
    const top = isKnown ? this.top : elevation + height;
    Object.assign(this, { look, kind, roof, difficult, highEdge: look === "ramp" ? 0 : null });
    this.crest = look === "hill" ? hilltop(this.outline) : [];
    this.elevation = elevation && Math.max(top - height, 0.1);
    this.height = elevation ? height : top;
    if (kind === "interior" && this.storeys.at(-1) >= this.height) this.setFloors(this.floors.length);
  }

  setHeight(height) {
    this.#restack(
      this.floors.map((floor) => ({ ...floor, height: (floor.height * height) / this.height })),
      height,
    );
  }

  setFloors(count) {
    const height = this.isMeasured ? this.height : Math.max(this.height, DEFAULT_STOREY * (count + 1));
    const floor = (_, index) => ({
      outline: null,
      ...this.floors[index],
      height: ((index + 1) * height) / (count + 1),
    });
    this.#restack(Array.from({ length: count }, floor), height);
  }

  setFloor(index, height) {
    const floors = this.floors.map((floor, each) => (each === index ? { ...floor, height } : floor));
    this.#restack(
      floors.sort((a, b) => a.height - b.height),
      this.height,
    );
  }

  // Gives a floor one of the usual outlines, where the walls are highest. Asked again, it goes on to the next place.
  cutFloor(index, part) {
    const [floor, axes] = [this.floors[index], this.#axes];
    const inPlace = (point) =>
      axes.reduce(
        (sum, axis, which) => {
          const reaches = this.outline.map((corner) => dot(corner, axis));
          const [least, most] = [Math.min(...reaches), Math.max(...reaches)];
          return plus(sum, axis, least + ((most - least) * (point[which] + 1)) / 2);
        },
        [0, 0],
      );
    const places = [0, 1, 2, 3].map((quarters) =>
      PART_FLOORS[part].map((corner) => inPlace(turned(corner, [0, 0], (quarters * Math.PI) / 2))),
    );
    const isThere = (place) => place.every((corner) => floor.outline?.some((each) => distance(each, corner) < 0.05));
    const support = (place) => this.#wallHeightsAlong(place).reduce((sum, height) => sum + height, 0);
    const present = places.findIndex(isThere);
    floor.outline = present >= 0 ? places[(present + 1) % 4] : places.sort((a, b) => support(b) - support(a))[0];
  }

  // Gives the height of the wall, as a share, at the middle of each edge of `outline` that lies along one.
  #wallHeightsAlong(outline) {
    return edgesOf(outline)
      .map((ends) => nearestOnOutline(this.outline, between(...ends)))
      .filter(({ gap }) => gap < ON_A_WALL)
      .map(({ edge, start, end, along }) => heightAt(this.tops[edge], along / distance(start, end)));
  }

  addCorner(edge, at) {
    const [start, end] = edgesOf(this.outline)[edge];
    if (Math.min(distance(start, at), distance(at, end)) < SHORTEST_EDGE) return;
    const [top, place] = [this.tops[edge], distance(start, at) / distance(start, end)];
    this.tops.splice(edge, 1, partOf(top, 0, place), partOf(top, place, 1));
    this.outline.splice(edge + 1, 0, at);
    if (this.highEdge !== null && edge < this.highEdge) this.highEdge++;
  }

  // Pulls a corner into line first, so that what is on its two walls comes onto the one that is left.
  removeCorner(index) {
    const count = this.outline.length;
    if (count <= 3) return;
    const edge = (index + count - 1) % count;
    const [before, corner, after] = [edge, index, (index + 1) % count].map((each) => this.outline[each]);
    const place = distance(before, corner) / (distance(before, corner) + distance(corner, after));
    this.moveCorner(index, between(before, after, place));
    this.tops[edge] = joined(this.tops[edge], this.tops[index], place);
    for (const list of [this.outline, this.tops]) list.splice(index, 1);
    if (this.highEdge !== null && index <= this.highEdge)
      this.highEdge = (this.highEdge + this.outline.length - 1) % this.outline.length;
  }

  moveCorner(index, to) {
    this.pull(this.outline.map((corner, each) => (each === index ? to : corner)));
  }

  // Moves the outline's corners to new places, and with them all that is in or on its walls.
  pull(corners) {
    const { outline } = this;
    this.#moveParts((point) => carried(point, outline, corners));
    this.outline = corners;
  }

  turnTheSlope() {
    this.highEdge = (this.highEdge + 1) % this.outline.length;
  }

  // Adds a door or window of the usual size, or a lower one if the storey has no room for that.
  addOpening(kind, near, storey) {
    const { width, sill, top } = OPENINGS[kind];
    const [floor, ceiling] = [...this.storeys, this.height].slice(storey);
    const squeeze = Math.min(1, (ceiling - floor) / top);
    const { at } = nearestOnOutline(this.outline, near);
    this.openings.push({ kind, at, width, sill: floor + sill * squeeze, top: floor + top * squeeze });
  }

  storeyAt(height) {
    return Math.max(0, this.storeys.filter((level) => level <= height + 0.01).length - 1);
  }

  // Swaps its left and right. Its tags stay where they are.
  mirror() {
    const [axis] = this.#axes;
    const reaches = this.outline.map((corner) => dot(corner, axis));
    const twiceTheMiddle = Math.min(...reaches) + Math.max(...reaches);
    this.#reshape((point) => plus(point, axis, twiceTheMiddle - 2 * dot(point, axis)));
  }

  shift(by) {
    this.#move((point) => plus(point, by), 0);
  }

  turn(radians) {
    const { middle } = this;
    this.#move((point) => turned(point, middle, radians), (radians * 180) / Math.PI);
  }

  // Its size along its longest edge, and across that.
  get sides() {
    return this.#axes.map((axis) => {
      const reaches = this.outline.map((corner) => dot(corner, axis));
      return Math.max(...reaches) - Math.min(...reaches);
    });
  }

  setSide(index, length) {
    const [axis, growth, { middle }] = [this.#axes[index], length / this.sides[index] - 1, this];
    this.#reshape((point) => plus(point, axis, growth * dot(minus(point, middle), axis)));
  }

  get #axes() {
    const longest = edgesOf(this.outline).reduce((best, edge) =>
      distance(...edge) > distance(...best) + 0.001 ? edge : best,
    );
    return [towards(...longest), leftOf(towards(...longest))];
  }

  // Sets the floors and the height. Each opening stays on its storey, and shrinks with it if it must.
  #restack(floors, height) {
    const [before, after] = [this.storeys, [0, ...floors.map((floor) => floor.height), height]];
    for (const gap of this.openings.filter(({ top }) => top)) {
      const was = this.storeyAt(gap.sill);
      const storey = Math.min(was, floors.length);
      const squeeze = Math.min(1, (after[storey + 1] - after[storey]) / (gap.top - before[was]));
      for (const key of ["sill", "top"]) gap[key] = after[storey] + Math.max(0, gap[key] - before[was]) * squeeze;
    }
    Object.assign(this, { floors, height });
  }

  #move(moved, degrees) {
    this.#reshape(moved);
    if (this.isPinned) return;
    [this.at, this.heading] = [moved(this.at), this.heading + degrees];
    this.tags = this.tags.map((tag) => ({ ...tag, at: moved(tag.at), turn: tag.turn + degrees }));
  }

  #reshape(moved) {
    for (const part of ["outline", "crest"]) this[part] = this[part].map(moved);
    this.#moveParts(moved);
  }

  #moveParts(moved) {
    this.ladders = this.ladders.map(moved);
    for (const gap of this.openings) gap.at = moved(gap.at);
    for (const floor of this.floors) floor.outline &&= floor.outline.map(moved);
  }

  #inTheWall({ at, width, ...gap }) {
    const { start, end, along } = nearestOnOutline(this.outline, at);
    const half = Math.min(width, distance(start, end)) / 2;
    const middle = Math.min(Math.max(along, half), distance(start, end) - half);
    const [from, to] = [-half, half].map((step) => rounded(plus(start, towards(start, end), middle + step)));
    return { ...gap, from, to };
  }
}
