// Drawing a new piece by finger.

import { button, html, svg } from "../../dom.js";
import { FINGER_PIXELS } from "../../pieces.js";
import { distance, middleOf } from "../../plan.js";
import { notify } from "../commands.js";
import { card, row } from "../widgets.js";
import { TerrainDraft } from "./draft.js";
import { circle, plus, rectangle, wall } from "./geometry.js";
import { LOOKS } from "./looks.js";
import { ruinOn, RUINS } from "./presets.js";

const SMALLEST = 0.2;

// `usual` is the drag that a tap stands for.
export const SHAPES = {
  Rectangle: {
    outline: rectangle,
    look: "block",
    usual: [
      [-2, -1.5],
      [2, 1.5],
    ],
    hint: "Drag from one corner to the opposite one.",
  },
  Circle: {
    outline: circle,
    look: "wood",
    usual: [
      [0, 0],
      [2.5, 0],
    ],
    hint: "Drag from the middle to the rim.",
  },
  Wall: {
    outline: wall,
    look: "wall",
    usual: [
      [-3, 0],
      [3, 0],
    ],
    hint: "Drag from one end to the other.",
  },
  Polygon: { look: "wood", hint: "Tap each corner in turn, and the first again to finish." },
};

// Gives the rectangle between two corners, anticlockwise from the near left one.
function uprightRectangle(one, other) {
  const corner = (pick) => [0, 1].map((axis) => pick(one[axis], other[axis]));
  return rectangle(corner(Math.min), corner(Math.max));
}

// Gives one of the usual ruins in the form of a shape.
function ruinShape(ruin) {
  const [width, depth] = ruin.size;
  if (ruin.kind === "linear") return { ...SHAPES.Wall, ruin };
  const usual = [-0.5, 0.5].map((side) => [side * width, side * depth]);
  return { ...SHAPES.Rectangle, outline: uprightRectangle, look: "ruin", usual, ruin };
}

/** @returns {any} */
function sketchOf(outline, { look, ruin }) {
  const { kind, height } = LOOKS[look];
  const bare = {
    elevation: 0,
    impassable: false,
    climbable: true,
    roof: false,
    crest: [],
    ladders: [],
    openings: [],
    floors: [],
  };
  const piece = { id: "new", kind, height, outline, ...bare, ...(ruin && ruinOn(outline, ruin)) };
  return { piece, at: middleOf(outline), heading: 0, tags: [], is_new: true, is_on_the_table: true };
}

// Gives the draft of one of the usual ruins, at its usual size.
export function usualRuin(name) {
  const shape = ruinShape(RUINS[name]);
  return new TerrainDraft(sketchOf(shape.outline(...shape.usual), shape), false);
}

export class Drawing {
  points = [];

  // `on` has `change()`, and `finish(draft)`, which gets nothing if the drawing is given up.
  constructor(name, on) {
    this.name = name;
    this.on = on;
    this.shape = SHAPES[name] ?? ruinShape(RUINS[name]);
  }

  grab(from) {
    const move = (to) => this.on.change((this.points = this.shape.outline(from, to)));
    return this.shape.outline && { move, drop: () => this.#finish(), cancel: () => this.on.change((this.points = [])) };
  }

  tap(point, plan) {
    if (this.shape.outline) return this.#putDown(point);
    if (this.points.length > 2 && distance(point, this.points[0]) < FINGER_PIXELS * plan.pixel) return this.#finish();
    this.on.change(this.points.push(point));
  }

  drawMarks(plan) {
    const dots = this.points.map((at) => plan.at(at, svg("circle", { class: "spot", r: 5 * plan.pixel })));
    return (
      this.points.length > 0 && [
        svg("path", { class: "unfinished", d: plan.path(this.points, true) }),
        !this.shape.outline && dots,
      ]
    );
  }

  drawPanel([width, depth]) {
    const { outline, hint } = this.shape;
    return card(
      this.shape.ruin ? this.name : `Draw a ${this.name.toLowerCase()}`,
      html("p", { class: "hint" }, hint),
      row(
        button("Put one in the middle", () => this.#putDown([width / 2, depth / 2])),
        !outline && button("Take a corner back", () => this.on.change(this.points.pop())),
        !outline && button("Finish", () => this.#finish()),
        button("Cancel", () => this.on.finish(null)),
      ),
    );
  }

  // A polygon starts as a circle, whose corners can be pulled about.
  #putDown(point) {
    const { outline, usual } = this.shape.outline ? this.shape : SHAPES.Circle;
    this.points = outline(...usual.map((by) => plus(point, by)));
    this.#finish();
  }

  #finish() {
    const outline = this.points;
    const spans = [0, 1].map(
      (axis) => Math.max(...outline.map((at) => at[axis])) - Math.min(...outline.map((at) => at[axis])),
    );
    if (outline.length < 3 || Math.min(...spans) < SMALLEST) return notify("That encloses no ground yet.");
    const draft = new TerrainDraft(sketchOf(outline, this.shape), false);
    this.on.finish(this.shape.ruin ? Object.assign(draft, { name: this.shape.ruin.name }) : draft);
  }
}
