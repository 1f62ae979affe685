// Places and draws the display list's captions, clear of each other, of the bases and of the edges of the view.
// A box has `at`, `width` and `height`, in inches on the screen.

import { svg } from "./dom.js";
import { distance } from "./plan.js";

/** @import { Caption, Drawing } from "views" */

/** @type {Partial<Caption>} */
const DEFAULTS = { note: "", short: "", spots: [[0, 0]], clearance: 0, size: 1, colour: "text", room: null };
const FONT = '700 16px "Barlow Semi Condensed", system-ui, sans-serif';
const [SMALLEST_PIXELS, LARGEST_PIXELS] = [13, 21];
const NOTE_SIZE = 0.8;
const LINE_HEIGHT = 1.25;
const GAP_PIXELS = 3;
// The captions are made smaller when they would cover more than this share of the view.
const COVERAGE = 0.07;
// The gaps that a caption may leave between itself and its spot, in heights of its letters.
const NEAR = [0.15, 0.9];
const FAR = [1.8, 2.8, 4, 5.5];
const ANYWHERE = Array.from({ length: 30 }, (_, ring) => 1.5 * ring);
const DIRECTIONS = [90, 270, 0, 180, 60, 120, 240, 300, 30, 150, 210, 330].map((degrees) =>
  [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180)),
);

const pen = document.createElement("canvas").getContext("2d");

// Resolves when captions can be measured in their own typeface, whose accented letters are in a second file.
export const fontLoaded = Promise.allSettled([document.fonts.load(FONT, "AĀ")]);

const emsAcross = (words) => pen.measureText(words).width / 16;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {Pick<Drawing, "shapes">} drawing */
const captionOf = ({ shapes }) => shapes.find((each) => each.shape === "caption");

const nearestIn = ({ at, width, height }, [x, y]) => [
  clamp(x, at[0] - width / 2, at[0] + width / 2),
  clamp(y, at[1] - height / 2, at[1] + height / 2),
];

// Finds room for captions one by one, so the most important must be placed first.
export class CaptionLayout {
  #plan;
  #bases;
  #taken;
  #smallest;
  #usual;

  // Captions keep off the bases of `drawings`. Their size suits the number of figures among those that are in view.
  constructor(plan, drawings = []) {
    pen.font = FONT;
    this.#plan = plan;
    this.#taken = [...plan.covered];
    const placed = drawings.map((drawing) => ({ ...drawing, at: plan.toScreen(drawing.at) }));
    this.#bases = placed.filter(({ radius }) => radius > 0);
    const named = placed.filter(({ kind, at }) => kind === "figure" && this.#isInView(at)).map(captionOf);
    const ems = named.reduce((sum, caption) => sum + (caption ? emsAcross(caption.text) + 1 : 0), 0);
    const [width, height] = [plan.view.width / plan.pixel, plan.view.height / plan.pixel];
    const roomy = Math.min(Math.sqrt((COVERAGE * width * height) / (LINE_HEIGHT * ems)), Math.min(width, height) / 24);
    const zoom = (plan.pixel * parseFloat(getComputedStyle(document.documentElement).fontSize)) / 16;
    this.#smallest = SMALLEST_PIXELS * zoom;
    this.#usual = clamp(Math.floor(roomy), SMALLEST_PIXELS, LARGEST_PIXELS) * zoom;
  }

  // Gives a drawing's caption with a box of its own, or null if it has none or there is no room. It is made smaller,
  // moved further off and shortened as need be. An essential one goes anywhere in view, and at worst over a base.
  /** @param {Pick<Drawing, "at" | "heading" | "shapes">} drawing */
  place(drawing, { isEssential = false, ...changes } = {}) {
    if (!captionOf(drawing)) return null;
    const caption = { ...DEFAULTS, ...captionOf(drawing), ...changes };
    const every = caption.spots.map(this.#plan.frameOf(drawing));
    const spots = isEssential ? every : every.filter((spot) => this.#isInView(spot));
    const short = { ...caption, text: caption.short || caption.text, note: caption.text ? "" : caption.note };
    const usual = this.#sized(caption, caption.size * this.#usual);
    const [small, least] = [caption, short].map((each) => this.#sized(each, this.#smallest));
    const find = (sized, gaps, bases = this.#bases) => this.#find(sized, spots, gaps, bases);
    const isWithin = (sized) =>
      sized.width < 2 * caption.room && find(sized, caption.clearance ? NEAR.slice(0, 1) : []);
    const found =
      caption.room !== null
        ? isWithin(usual) || isWithin(small) || isWithin(least)
        : find(usual, NEAR) ||
          find(small, [...NEAR, ...FAR]) ||
          find(least, [...NEAR, ...FAR]) ||
          (isEssential && find(least, ANYWHERE, []));
    if (found) this.#taken.push(found);
    return found || null;
  }

  #isInView(point) {
    return distance(nearestIn(this.#plan.view, point), point) === 0;
  }

  #sized(caption, wanted) {
    const { text, note, fill } = caption;
    const [font, noteFont] = [wanted, NOTE_SIZE * wanted].map((size) => Math.max(size, this.#smallest));
    const width = Math.max(font * emsAcross(text), noteFont * emsAcross(note)) + font * (fill ? 0.9 : 0.2);
    const lines = [text ? LINE_HEIGHT * font : 0, note ? LINE_HEIGHT * noteFont : 0];
    return { ...caption, font, noteFont, lines, width, height: lines[0] + lines[1] + (fill ? 0.2 * font : 0) };
  }

  #find(caption, spots, gaps, bases) {
    const { width, height, clearance, font } = caption;
    const { view, pixel } = this.#plan;
    const gap = GAP_PIXELS * pixel;
    const slack = { at: view.at, width: view.width - width - 2 * gap, height: view.height - height - 2 * gap };
    if (slack.width < 0 || slack.height < 0) return null;
    const around = (ems) =>
      DIRECTIONS.map((way) =>
        [width, height].map(
          (side, axis) => way[axis] * (clearance + ems * font) + (clamp(2 * way[axis], -1, 1) * side) / 2,
        ),
      );
    for (const [dx, dy] of [...(clearance ? [] : [[0, 0]]), ...gaps.flatMap(around)])
      for (const spot of spots) {
        const at = nearestIn(slack, [spot[0] + dx, spot[1] + dy]);
        const apart = (other, axis, side) => Math.abs(other.at[axis] - at[axis]) - side / 2;
        const isOnCaption = (other) =>
          apart(other, 0, width + other.width) < gap && apart(other, 1, height + other.height) < gap;
        const isOnBase = (base) =>
          Math.max(apart(base, 0, width), 0) ** 2 + Math.max(apart(base, 1, height), 0) ** 2 < base.radius ** 2;
        if (!this.#taken.some(isOnCaption) && !bases.some(isOnBase)) return { ...caption, at, spot };
      }
    return null;
  }
}

/** @typedef {ReturnType<CaptionLayout["place"]>} PlacedCaption */

// Draws a caption that has been placed, in a group whose origin is at `origin` on the screen.
/** @param {PlacedCaption} caption */
export function drawCaption(plan, caption, origin = [0, 0]) {
  if (!caption) return null;
  const { text, note, font, noteFont, lines, colour, fill, at, width, height } = caption;
  const [x, y] = [at[0] - origin[0], at[1] - origin[1]];
  const box = { x: x - width / 2, y: y - height / 2, width, height, rx: 0.4 * font, fill: `var(--${fill})` };
  const write = (words, drop, size, part, ink) =>
    words &&
    plan.text([x, y + drop], words, {
      class: fill ? part : `haloed ${part}`,
      size: size / plan.fontSize,
      fill: `var(--${ink})`,
    });
  return svg(
    "g",
    { class: "caption" },
    fill && svg("rect", box),
    write(text, -lines[1] / 2, font, "name", colour),
    write(note, lines[0] / 2, noteFont, "remark", fill || caption.room !== null ? colour : "text"),
  );
}

// Draws a line from a caption to its spot, if it has had to go further off.
/** @param {PlacedCaption} caption */
export function drawLeader(caption) {
  if (!caption) return null;
  const { spot, clearance, font, colour, fill } = caption;
  const end = nearestIn(caption, spot);
  const length = distance(spot, end);
  if (length < clearance + 0.5 * font) return null;
  const start = spot.map((along, axis) => along + ((end[axis] - along) * clearance) / length);
  const stroke = `var(--${colour === "ground" ? fill : colour})`;
  return svg("path", { class: "leader", d: `M${start}L${end}`, stroke });
}
