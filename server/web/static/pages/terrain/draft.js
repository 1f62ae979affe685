// A terrain piece while it is being edited. Its doors, ladders and slopes follow its outline wherever that is pulled.

import { distance, middleOf } from "../../plan.js";
import {
  between,
  dot,
  edgesOf,
  hilltop,
  keptInside,
  leftOf,
  minus,
  nearestOnOutline,
  plus,
  towards,
  turned,
} from "./geometry.js";
import { lookOf, LOOKS } from "./looks.js";

/** @import { Sketch } from "views" */

const OPENINGS = { door: { width: 1.4, sill: 0, top: 1.8 }, window: { width: 1, sill: 0.6, top: 1.5 } };
const DEFAULT_STOREY = 2.2;
const ON_TOP = 0.4;

const rounded = (point) => point.map((along) => Number(along.toFixed(3)));

export class TerrainDraft {
  // The constructor copies these from the sketch and its piece.
  sketch;
  isPinned;
  at;
  heading;
  kind;
  outline;
  ladders;
  floors;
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
      at: between(from, to),
      width: distance(from, to),
    }));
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
      floors: isIndoors ? this.floors : [],
    };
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
  }

  setHeight(height) {
    this.#restack(
      this.floors.map((floor) => (floor * height) / this.height),
      height,
    );
  }

  setFloors(count) {
    const height = this.isMeasured ? this.height : Math.max(this.height, DEFAULT_STOREY * (count + 1));
    this.#restack(
      Array.from({ length: count }, (_, index) => ((index + 1) * height) / (count + 1)),
      height,
    );
  }

  setFloor(index, height) {
    this.#restack(
      this.floors.map((floor, each) => (each === index ? height : floor)).sort((a, b) => a - b),
      this.height,
    );
  }

  addCorner(edge, at) {
    this.outline.splice(edge + 1, 0, at);
    if (this.highEdge !== null && edge < this.highEdge) this.highEdge++;
  }

  removeCorner(index) {
    if (this.outline.length <= 3) return;
    this.outline.splice(index, 1);
    if (this.highEdge !== null && index <= this.highEdge)
      this.highEdge = (this.highEdge + this.outline.length - 1) % this.outline.length;
  }

  turnTheSlope() {
    this.highEdge = (this.highEdge + 1) % this.outline.length;
  }

  addOpening(kind, near, floor) {
    const { width, sill, top } = OPENINGS[kind];
    this.openings.push({
      kind,
      at: nearestOnOutline(this.outline, near).at,
      width,
      sill: floor + sill,
      top: floor + top,
    });
  }

  moveEdge(edge, [start, end], by) {
    const out = leftOf(towards(start, end));
    [start, end].forEach(
      (corner, step) => (this.outline[(edge + step) % this.outline.length] = plus(corner, out, dot(by, out))),
    );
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
    const [before, after] = [
      [0, ...this.floors],
      [0, ...floors, height],
    ];
    for (const gap of this.openings.filter(({ top }) => top)) {
      const was = before.filter((level) => level <= gap.sill + 0.01).length - 1;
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
    for (const part of ["outline", "crest", "ladders"]) this[part] = this[part].map(moved);
    for (const gap of this.openings) gap.at = moved(gap.at);
  }

  #inTheWall({ at, width, ...gap }) {
    const { start, end, along } = nearestOnOutline(this.outline, at);
    const half = Math.min(width, distance(start, end)) / 2;
    const middle = Math.min(Math.max(along, half), distance(start, end) - half);
    const [from, to] = [-half, half].map((step) => rounded(plus(start, towards(start, end), middle + step)));
    return { ...gap, from, to };
  }
}
