// Ranges between figures, for a player that has no server to ask.

import { distance } from "../plan.js";

/** @import { FigureDrawing } from "views" */

// Draws a line to each of a figure's opponents, with the range from base to base. `template` runs from (0, 0) to (1, 0).
/** @param {FigureDrawing} figure @param {FigureDrawing[]} figures */
export function rangesFrom(figure, figures, template) {
  const [path, caption] = template.shapes;
  const lineTo = (other) => {
    const gap = Math.max(0, distance(figure.at, other.at) - figure.radius - other.radius);
    const text = `${Math.hypot(gap, figure.elevation - other.elevation).toFixed(1)}"`;
    const along = ([share]) => figure.at.map((start, axis) => start + share * (other.at[axis] - start));
    const shapes = [
      { ...path, lines: [[figure.at, other.at]] },
      { ...caption, text, spots: caption.spots.map(along) },
    ];
    return { ...template, id: other.id, shapes };
  };
  return figures.filter(({ side }) => side !== figure.side).map(lineTo);
}
