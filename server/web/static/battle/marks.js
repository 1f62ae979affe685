// The shapes that a rule set draws: shading, areas, lines, trails and ghosts.

import { classes, svg } from "../dom.js";
import { baseBox, clearest } from "../names.js";
import { drawNose } from "../pieces.js";
import { distance, reachOf } from "../plan.js";

const ofShape = (marks, shape) => marks.filter((mark) => mark.shape === shape);

const isChosen = (line, target) => line.chosen || line.target === target;

export const linesOf = (marks) => ofShape(marks, "line");

export function drawGround(plan, marks) {
  const outline = (area) => area.rings.map((ring) => plan.path(ring, true)).join("");
  return [
    ofShape(marks, "shading").map((shading) => drawShading(plan, shading)),
    ofShape(marks, "area").map((area) => svg("path", { class: `zone ${area.role}`, d: outline(area) })),
  ];
}

function drawShading(plan, { cell, rows, role }) {
  const paths = { o: "", c: "", h: "" };
  rows.forEach((row, y) => {
    for (const run of row.matchAll(/(.)\1*/g)) {
      const width = run[0].length * cell;
      paths[run[1]] += `M${run.index * cell} ${y * cell}h${width}v${cell}h${-width}Z`;
    }
  });
  return Object.entries(paths).map(([letter, d]) =>
    svg("path", { class: `shade ${role} ${letter}`, d, transform: plan.transform }),
  );
}

export function drawLines(plan, marks, table, chosen) {
  const trails = ofShape(marks, "trail").map(({ role, path }) =>
    svg("path", { class: `trail ${role}`, d: plan.path(path) + (role === "arrow" ? plan.path(arrowhead(path)) : "") }),
  );
  const lines = linesOf(marks).map((line) =>
    svg(
      "g",
      { class: classes("line", line.role, isChosen(line, chosen) && "chosen"), "data-target": line.target },
      ["casing", "drawn", "target"].map((part) => svg("path", { class: part, d: plan.path([line.start, line.end]) })),
    ),
  );
  const ghosts = ofShape(marks, "ghost").map((ghost) => {
    const figure = table.figures.find(({ id }) => id === ghost.figure);
    const posed = figure && { ...figure, heading: ghost.heading ?? figure.heading };
    const shape =
      figure && ghost.role !== "leaving"
        ? [
            plan.base(posed, { class: `ghost ${ghost.role}` }, figure.unit ? 0.05 : 0.2),
            Array.isArray(figure.base_mm) && figure.unit && drawNose(plan, posed),
            figure.sign && plan.text([0, 0], figure.sign, { size: Math.min(0.9, reachOf(figure) / plan.fontSize) }),
          ]
        : svg("path", { class: "leaving", d: "M-.5 -.5L.5 .5M-.5 .5L.5 -.5" });
    return plan.at(ghost.at, shape, ghost.label && plan.text([0, 0.7 + 0.7 * plan.fontSize], ghost.label));
  });
  return [lines, trails, ghosts];
}

function arrowhead(path) {
  const [from, tip] = path.slice(-2);
  const angle = Math.atan2(from[1] - tip[1], from[0] - tip[0]);
  const barb = (turn) => [tip[0] + Math.cos(angle + turn), tip[1] + Math.sin(angle + turn)];
  return [barb(0.5), tip, barb(-0.5)];
}

// Each label takes the first of its possible spots that is clear of the figures and of the labels before it.
export function drawLabels(plan, marks, table, chosen, names) {
  const font = plan.fontSize;
  const taken = [
    ...names,
    ...table.figures.map((figure) => baseBox(plan, figure)),
    ...ofShape(marks, "ghost").map(({ at }) => ({ at: plan.toScreen(at), width: 1.5, height: 1.5 })),
  ];

  function place(spots, words, size) {
    const room = { width: (0.54 * words.length + 1.2) * font * size, height: 1.6 * font * size };
    const box = clearest(
      plan,
      spots.map((spot) => plan.toScreen(spot)),
      room,
      taken,
    );
    taken.push(box);
    return box;
  }

  const pills = linesOf(marks).map((line) => {
    const words = [line.detail, line.label, line.close_call && "close call"].filter(Boolean).join(" · ");
    const size = line.role === "no-shot" ? 0.85 : 1;
    const { at, width, height } = place(spotsAlong(line, 2.5 * font), words, size);
    const pill = svg(
      "g",
      { class: classes("pill", line.role, isChosen(line, chosen) && "chosen"), "data-target": line.target },
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
      plan.text([0, 0], words, { class: null, size }),
    );
    return plan.at(plan.toTable(at), pill);
  });

  const onTable = (point) => point.every((along, axis) => along > 1 && along < table.size[axis] - 1);
  const captions = ofShape(marks, "area")
    .filter(({ label }) => label)
    .map((area) => {
      const spots = area.rings
        .flat()
        .filter(onTable)
        .sort((a, b) => plan.toScreen(a)[1] - plan.toScreen(b)[1]);
      return (
        spots.length > 0 &&
        plan.text(place(spots, area.label, 0.85).at, area.label, { size: 0.85, "pointer-events": "none" })
      );
    });
  const lengths = ofShape(marks, "trail")
    .filter(({ label }) => label)
    .map(({ path, label }) => {
      const spots = spotsAlong({ start: path[0], end: path[1] ?? path[0] }, 2 * font, false);
      return plan.text(place(spots, label, 1).at, label, { "pointer-events": "none" });
    });
  return [captions, lengths, pills];
}

// From near the end back towards the start, and then beside the line.
function spotsAlong({ start, end }, aside, onTheLine = true) {
  const length = Math.max(distance(start, end), 0.01);
  const [dx, dy] = [(end[0] - start[0]) / length, (end[1] - start[1]) / length];
  const shares = onTheLine ? [0.8, 0.72, 0.64, 0.56, 0.48, 0.4, 0.32, 0.24] : [0.5];
  return [...(onTheLine ? [0] : []), aside / 2, -aside / 2, aside, -aside, 2 * aside, -2 * aside].flatMap((offset) =>
    shares.map((share) => [start[0] + share * length * dx - offset * dy, start[1] + share * length * dy + offset * dx]),
  );
}
