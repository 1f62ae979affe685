// Places and draws the display list's captions, clear of each other, of the bases and of the table's edge.
// A box has `at`, `width` and `height`, on the screen.

import { svg } from "./dom.js";

/** @import { Caption, Drawing } from "views" */

/** @type {Partial<Caption>} */
const DEFAULTS = { note: "", spots: [[0, 0]], clearance: 0, size: 1, colour: "text" };
const LETTER_WIDTH = 0.58;
const NOTE_SIZE = 0.8;

const overlap = (one, other) =>
  Math.max(0, (one.width + other.width) / 2 - Math.abs(one.at[0] - other.at[0])) *
  Math.max(0, (one.height + other.height) / 2 - Math.abs(one.at[1] - other.at[1]));

// Gives a box round each drawing that captions must keep clear of.
/** @param {Drawing[]} drawings */
export const baseBoxes = (plan, drawings) =>
  drawings
    .filter(({ radius }) => radius > 0)
    .map(({ at, radius }) => ({ at: plan.toScreen(at), width: 2 * radius, height: 2 * radius }));

// Gives a drawing's caption with the least crowded box for it, which joins `taken`. Gives null if it has no caption.
/** @param {Drawing} drawing */
export function placeCaption(plan, drawing, taken) {
  const written = drawing.shapes.find((each) => each.shape === "caption");
  if (!written) return null;
  const caption = { ...DEFAULTS, ...written };
  const { text, note, spots, clearance, size, fill } = caption;
  const font = size * plan.fontSize;
  const width = LETTER_WIDTH * font * (Math.max(text.length, NOTE_SIZE * note.length) + (fill ? 1.5 : 1));
  const height = font * (fill ? 1.6 : 1.1) * (text && note ? 2 : 1);
  const [down, aside] = [height, width].map((side) => clearance + 0.2 * font + side / 2);
  const rows = [0, 1, 2].flatMap((row) => [1, -1].map((way) => [0, way * (down + 1.11 * font * row)]));
  const offsets = [...(clearance ? [] : [[0, 0]]), ...rows.slice(0, 2), [aside, 0], [-aside, 0], ...rows.slice(2)];
  const inside = (value, side, limit) => Math.min(Math.max(value, side / 2), limit - side / 2);
  const boxes = offsets.flatMap(([dx, dy]) =>
    spots.map(plan.frameOf(drawing)).map(([x, y]) => {
      const at = [inside(x + dx, width, plan.width), inside(y + dy, height, plan.height)];
      return { at, width, height };
    }),
  );
  const crowding = boxes.map((box) => taken.reduce((sum, other) => sum + overlap(box, other), 0));
  const box = boxes[crowding.indexOf(Math.min(...crowding))];
  taken.push(box);
  return { ...caption, ...box };
}

// Draws a caption that has been placed, in a group whose origin is at `origin` on the screen.
/** @param {ReturnType<typeof placeCaption>} caption */
export function drawCaption(plan, caption, origin = [0, 0]) {
  const { text, note, size, colour, fill, at, width, height } = caption;
  const [x, y] = [at[0] - origin[0], at[1] - origin[1]];
  const apart = text && note ? 0.5 * size * plan.fontSize : 0;
  const box = { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2, fill: `var(--${fill})` };
  return [
    fill && svg("rect", box),
    text && plan.text([x, y - apart], text, { class: fill ? null : "haloed name", size, fill: `var(--${colour})` }),
    note && plan.text([x, y + apart], note, { size: NOTE_SIZE * size }),
  ];
}
