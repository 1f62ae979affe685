// Converts table points to screen points. Both are in inches, and the edge that the player stands at is at the bottom.

import { svg } from "./dom.js";

export const MM_PER_INCH = 25.4;

export const labelOf = (piece) => piece.name ?? piece.id;

export const reachOf = (figure) => Math.hypot(...[figure.base_mm].flat()) / 2 / MM_PER_INCH;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const middleOf = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

export class Plan {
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

  // Each of the four is a reflection, so it undoes itself.
  toTable([x, y]) {
    const [a, b, c, d, e, f] = this.matrix;
    return [a * (x - e) + c * (y - f), b * (x - e) + d * (y - f)];
  }

  path(points, closed = false) {
    return `M${points.map((point) => this.toScreen(point)).join("L")}${closed ? "Z" : ""}`;
  }

  text([x, y], words, { size = 1, ...attributes } = {}) {
    // Browsers round small font sizes, so text is set large and scaled down.
    const transform = `translate(${x} ${y}) scale(${(size * this.fontSize) / 16})`;
    return svg("text", { class: "haloed", "font-size": 16, transform, ...attributes }, words);
  }

  // Draws a figure's base about the origin, grown by a margin.
  base(figure, attributes, margin = 0) {
    if (!Array.isArray(figure.base_mm)) return svg("circle", { r: reachOf(figure) + margin, ...attributes });
    const [width, height] = figure.base_mm.map((side) => side / MM_PER_INCH + 2 * margin);
    const transform = `rotate(${90 * this.turn - figure.heading})`;
    return svg("rect", { x: -width / 2, y: -height / 2, width, height, transform, ...attributes });
  }

  at(point, ...children) {
    return svg("g", { transform: `translate(${this.toScreen(point)})` }, children);
  }
}
