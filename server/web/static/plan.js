// The board's coordinates: inches, with y running down the screen where the table's runs away from the player.

import { svg } from "./dom.js";

const MM_PER_INCH = 25.4;

export const labelOf = (piece) => piece.name ?? piece.id;

export const reachOf = (figure) => Math.hypot(...[figure.base_mm].flat()) / 2 / MM_PER_INCH;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Plan {
  constructor([width, depth], pixelsPerInch) {
    this.width = width;
    this.depth = depth;
    this.pixel = 1 / pixelsPerInch;
    this.fontSize = Math.min(14 * this.pixel, Math.max(width, depth) / 40);
  }

  // Its own inverse.
  flip([x, y]) {
    return [x, this.depth - y];
  }

  path(points, closed = false) {
    return `M${points.map((point) => this.flip(point)).join("L")}${closed ? "Z" : ""}`;
  }

  text([x, y], words, { size = 1, ...attributes } = {}) {
    // Browsers round small font sizes, so text is set large and scaled down.
    const transform = `translate(${x} ${y}) scale(${(size * this.fontSize) / 16})`;
    return svg("text", { class: "haloed", "font-size": 16, transform, ...attributes }, words);
  }

  // A figure's base about the origin, grown by a margin.
  base(figure, attributes, margin = 0) {
    if (!Array.isArray(figure.base_mm)) return svg("circle", { r: reachOf(figure) + margin, ...attributes });
    const [width, height] = figure.base_mm.map((side) => side / MM_PER_INCH + 2 * margin);
    const transform = `rotate(${-figure.heading})`;
    return svg("rect", { x: -width / 2, y: -height / 2, width, height, transform, ...attributes });
  }

  at(point, ...children) {
    return svg("g", { transform: `translate(${this.flip(point)})` }, children);
  }
}
