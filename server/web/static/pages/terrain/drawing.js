// Drawing a new piece by finger.

import { button, html, svg } from "../../dom.js";
import { FINGER_PIXELS } from "../../pieces.js";
import { distance, middleOf } from "../../plan.js";
import { notify } from "../commands.js";
import { card, row } from "../widgets.js";
import { circle, plus, rectangle, wall } from "./geometry.js";
import { LOOKS } from "./looks.js";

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

export class Drawing {
  points = [];

  // `on` has `change()`, and `finish(sketch)`, which gets nothing if the drawing is given up.
  constructor(name, on) {
    this.name = name;
    this.on = on;
    this.shape = SHAPES[name];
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
      `Draw a ${this.name.toLowerCase()}`,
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
    const { kind, height } = LOOKS[this.shape.look];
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
    const piece = { id: "new", kind, height, outline, ...bare };
    this.on.finish({ piece, at: middleOf(outline), heading: 0, tags: [], is_new: true, is_on_the_table: true });
  }
}
