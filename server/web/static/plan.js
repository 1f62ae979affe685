// Converts table points to screen points. Both are in inches, and the edge that the player stands at is at the bottom.

import { svg } from "./dom.js";

export const MM_PER_INCH = 25.4;

export const labelOf = (piece) => piece.name ?? piece.id;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const middleOf = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

export class Plan {
  // The box that is in view, and those in it that controls cover. A Stage sets them.
  view = null;
  covered = [];

  constructor([width, depth], pixelsPerInch, turn) {
    this.turn = turn;
    this.width = turn % 2 ? depth : width;
    this.height = turn % 2 ? width : depth;
    this.matrix = [
      [1, 0, 0, -1, 0, depth],
      [0, 1, 1, 0, 0, 0],
      [-1, 0, 0, 1, width, 0],
      [0, -1, -1, 0, depth, width],
    ][turn];
    this.pixel = 1 / pixelsPerInch;
    this.fontSize = Math.min(14 * this.pixel, Math.max(width, depth) / 40);
  }

  get transform() {
    return `matrix(${this.matrix})`;
  }

  toScreen([x, y]) {
    const [a, b, c, d, e, f] = this.matrix;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  // Inverts the matrix. Its linear part is a reflection, which is its own inverse.
  toTable([x, y]) {
    const [a, b, c, d, e, f] = this.matrix;
    return [a * (x - e) + c * (y - f), b * (x - e) + d * (y - f)];
  }

  // Gives the function that takes a point of a drawing to the screen.
  frameOf({ at = [0, 0], heading = 0 }) {
    const [cos, sin] = [Math.cos((heading * Math.PI) / 180), Math.sin((heading * Math.PI) / 180)];
    return ([x, y]) => this.toScreen([at[0] + x * cos - y * sin, at[1] + x * sin + y * cos]);
  }

  path(points, closed = false) {
    return `M${points.map((point) => this.toScreen(point)).join("L")}${closed ? "Z" : ""}`;
  }

  text([x, y], words, { size = 1, ...attributes } = {}) {
    // Browsers round small font sizes, so text is set large and scaled down.
    const transform = `translate(${x} ${y}) scale(${(size * this.fontSize) / 16})`;
    return svg("text", { class: "haloed", "font-size": 16, transform, ...attributes }, words);
  }

  at(point, ...children) {
    return svg("g", { transform: `translate(${this.toScreen(point)})` }, children);
  }
}
