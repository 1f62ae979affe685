// A terrain piece while it is being edited. Its doors, ladders and slopes follow its outline wherever that is pulled.

import { distance, middleOf } from "../../plan.js";
import {
  between,
  dot,
  edgesOf,
  keptInside,
  leftOf,
  minus,
  nearestOnOutline,
  plus,
  towards,
  turned,
} from "./geometry.js";
import { lookOf, LOOKS } from "./looks.js";

const OPENINGS = { door: { width: 1.4, sill: 0, top: 1.8 }, window: { width: 1, sill: 0.6, top: 1.5 } };
const USUAL_STOREY = 2.2;
const ON_TOP = 0.4;

const rounded = (point) => point.map((along) => Number(along.toFixed(3)));

export class Draft {
  // `isPinned` says that the camera has its tags, so they stay put when the outline is moved.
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

  // The height at which the picture shows its outline truly. A tag on top knows that better than a ruler does.
  get level() {
    const top = this.tags.find(({ isOnTop, z }) => isOnTop && z > 0)?.z ?? this.top;
    return ["wall", "block", "walkway", "ruin", "building"].includes(this.look) ? top : this.elevation;
  }

  get piece() {
    const isIndoors = this.kind === "interior";
    const crest = this.highEdge === null ? this.crest : edgesOf(this.outline)[this.highEdge % this.outline.length];
    const inside = (points) => points.map((point) => rounded(keptInside(this.outline, point)));
    const { kind, height, elevation, difficult, impassable, climbable, roof } = this;
    return {
      ...this.sketch.piece,
      ...{ kind, height, elevation, difficult, impassable, climbable, roof },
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
      z: isOnTop ? this.top : this.elevation + Math.max(lift, 0),
    }));
    return { ...this.sketch, piece: this.piece, at: rounded(this.at), heading: this.heading, tags };
  }

  become(look) {
    const { kind, height, elevation = 0, roof = false, difficult = false } = LOOKS[look];
    const { top, middle } = this;
    Object.assign(this, { look, kind, roof, difficult, highEdge: look === "ramp" ? 0 : null });
    this.crest = look === "hill" ? this.outline.map((corner) => between(middle, corner)) : [];
    const keepsItsTop = this.isMeasured && top > 0 && kind !== "field";
    this.elevation = elevation && keepsItsTop ? Math.max(top - height, 0.1) : elevation;
    this.setHeight(keepsItsTop && !elevation ? top : height);
  }

  setHeight(height) {
    this.floors = this.floors.map((floor) => (floor * height) / this.height);
    this.height = height;
  }

  setFloors(count) {
    if (!this.isMeasured) this.height = Math.max(this.height, USUAL_STOREY * (count + 1));
    this.floors = Array.from({ length: count }, (_, index) => ((index + 1) * this.height) / (count + 1));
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

  // Along its longest edge, and across that.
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
