// The third step: finding the table by its anchors or by marked corners, and checking it against a tape.

import { button, html, patch, sentence, show, svg } from "../../dom.js";
import { drawField } from "../../controls.js";
import { FINGER_PIXELS } from "../../pieces.js";
import { middleOf } from "../../plan.js";
import * as server from "../../server.js";
import { drawShapes } from "../../shapes.js";
import { refreshNow, run } from "../commands.js";
import { runAsking } from "../questions.js";
import { card, drawVerdict, mainButton, note, paragraph, row, verdict } from "../widgets.js";
import { minus, plus, rectangle } from "../terrain/geometry.js";
import { photoPicker } from "./camera.js";
import { drawSize } from "./size.js";
import { legible } from "./drawings.js";

/** @import { AnchorStatus, SetupView, TableStatus } from "views" */
/** @import { StepState } from "./page.js" */

const CORNERS = ["near left", "near right", "far right", "far left"];
const FIRST_GUESS = rectangle([0.15, 0.85], [0.85, 0.15]);

let marks = null;
let isMarking = false;
let wasFound = null;

function setMarking(wanted) {
  isMarking = wanted;
  refreshNow();
}

/** @param {AnchorStatus[]} anchors */
function drawAnchorMarks(anchors, plan, pointOf) {
  return anchors
    .filter(({ outline }) => outline)
    .map(({ tag, outline, is_good }) => {
      const [x, y] = plan.toScreen(middleOf(outline.map(pointOf)));
      return [
        svg("path", { class: is_good ? "anchor" : "anchor wrong", d: plan.path(outline.map(pointOf), true) }),
        plan.text([x + (x < plan.width / 2 ? 2.6 : -2.6), y], is_good ? `${tag}` : `${tag}?`, { size: 1.2 }),
      ];
    });
}

/** @param {TableStatus} seen */
function drawAnchors({ anchors, faults, is_found, misprint }) {
  /** @param {AnchorStatus} anchor */
  const place = ({ tag, corner, is_good }) =>
    html("div", { class: corner }, verdict(is_good, `${tag}`), html("small", {}, corner));
  return card(
    "The anchors",
    !is_found && paragraph("Fit each card into its corner of the table, reading upright from your edge."),
    !is_found && anchors.length === 4 && html("div", { class: "corners" }, anchors.map(place)),
    html(
      "div",
      { class: "slot", "aria-live": "polite" },
      is_found ? verdict(true, "The table is found.") : faults.map((fault) => verdict(false, fault)),
    ),
    misprint && [
      verdict(false, misprint),
      row(
        button("I have printed it again", () => run("find-table")),
        button("Keep this print", () => run("keep-print")),
      ),
    ],
  );
}

function drawEdge() {
  const edge = (label, index) =>
    button(label, () => runAsking("change-edge", { quarters: 3 - index }, "Turning the table…"));
  return card(
    "Your edge",
    note("It is at the bottom of the picture. To play from another side:"),
    row(["Left", "Far", "Right"].map(edge)),
  );
}

/** @param {SetupView} view @param {TableStatus} seen */
function drawTape(view, { pair, simulated_tape }, units) {
  const reading = units.input(null, () => {});
  const check = () => run("check-tape", { inches: reading.valueAsNumber / units.perInch || 0 });
  return card(
    "Check it against a tape",
    pair
      ? [
          paragraph("Measure along the line, from the edge of one base to the edge of the other."),
          simulated_tape && note(`The simulated tape reads ${units.text(simulated_tape)}.`),
          drawField(`Your tape reads (${units.name === "cm" ? "cm" : "inches"})`, null, reading),
          view.tape?.is_good ? button("Check again", check) : mainButton("Check", check),
        ]
      : [
          paragraph("Stand two miniatures on their strips, far apart on the bare table."),
          view.camera.simulated && button("Do that for me", () => run("practise", { bring: "pair" })),
        ],
    view.tape && drawVerdict(view.tape),
  );
}

function drawCornerMarks(plan, pointOf) {
  const mark = (share, index) =>
    plan.at(
      pointOf(share),
      svg(
        "g",
        {
          class: "handle corner",
          "data-corner": index,
          tabindex: 0,
          role: "button",
          "aria-label": `The ${CORNERS[index]} corner`,
        },
        svg("circle", { class: "target", r: FINGER_PIXELS * plan.pixel }),
        svg("path", { d: "M-9 0H9M0 -9V9", transform: `scale(${plan.pixel})` }),
        plan.text([0, -34 * plan.pixel], CORNERS[index], legible(plan)),
      ),
    );
  return [svg("path", { class: "tape", d: plan.path(marks.map(pointOf), true) }), marks.map(mark)];
}

/** @param {StepState<TableStatus>} step */
function markCorners({ view, seen, scene, slots: [first, second, third] }) {
  marks ??= structuredClone(view.corners ?? FIRST_GUESS);
  // A finger hides what is under it, so a mark keeps its distance from where it was taken hold of.
  const grab = (from, element) => {
    const index = element.closest("[data-corner]")?.dataset.corner;
    const start = marks[index];
    const move = (to) => {
      marks[index] = plus(start, minus(to, from));
      showMarks();
    };
    return start && { move };
  };
  const showMarks = () => scene.showCamera(view, seen.size, marks, drawCornerMarks, { grab });
  const use = async () => (await run("mark-corners", { corners: marks })) && setMarking(false);
  showMarks();
  show(first, ["marking", view.has_new_photo, seen.unread], () =>
    card(
      "Mark the corners",
      seen.unread.map((fault) => verdict(false, fault)),
      view.has_new_photo && paragraph("These are the marks from the last photo. Check that they fit this one."),
      paragraph("Drag each mark onto its corner of the table. Pinch to get close."),
      row(
        isMarking && !view.has_new_photo && button("Cancel", () => setMarking(false)),
        mainButton("Use these corners", use),
      ),
      note(
        "A photo that shows four ",
        html("a", { href: "#print" }, "printed anchors"),
        " needs no marks, and its tags are read too.",
      ),
    ),
  );
  for (const slot of [second, third]) show(slot, null, () => null);
}

/** @param {StepState<TableStatus>} step */
function findTable({ view, seen, units, scene, slots: [anchors, tape, edge] }) {
  const isMarked = view.source === "photo" && view.corners;
  const isFound = isMarked || seen.is_found;
  if (isFound && wasFound === false) run("find-table", {}, "Measuring the table…");
  [wasFound, marks] = [isFound, null];
  if (isFound) scene.showTable(view, seen.pair, (plan) => seen.pair_drawings.map((each) => drawShapes(plan, each)));
  else scene.showCamera(view, seen.size, seen.anchors, (plan, pointOf) => drawAnchorMarks(seen.anchors, plan, pointOf));

  const mark = (label) => button(label, () => setMarking(true));
  const states = seen.anchors.map(({ tag, corner, is_good }) => [tag, corner, is_good]);
  show(anchors, [isMarked, states, seen.faults, seen.misprint, isFound], () =>
    isMarked
      ? card("The corners", verdict(true, "The photo is straightened."), mark("Move the marks"))
      : [drawAnchors(seen), view.source === "photo" && !isFound && mark("Mark the corners by hand")],
  );
  const isChecked = isFound && !isMarked;
  show(
    tape,
    [isChecked, Boolean(seen.pair), seen.simulated_tape, view.tape, units],
    () => isChecked && drawTape(view, seen, units),
  );
  show(edge, Boolean(isFound), () => isFound && drawEdge());
  const isSure = Boolean(isMarked || view.tape?.is_good);
  return { onward: isFound && (isSure ? "Next" : "Skip the check"), isMain: isSure };
}

export const tableStep = {
  title: "Table",
  isWanted: () => true,
  measure: () => server.view("table"),
  /** @param {StepState<TableStatus>} step */
  draw(step) {
    const { view, seen, units, scene, slots } = step;
    patch(slots[3], drawSize("The table's size", view, units));
    show(slots[4], view.source, () => view.source === "photo" && photoPicker("Use another photo"));
    if (!seen) {
      scene.showTable(view);
      const waiting = view.source
        ? sentence(view.camera?.trouble ?? "waiting for the camera's picture…")
        : "Pick a camera first.";
      const words = view.source === "drawn" ? "A drawn table needs only its size." : waiting;
      slots.slice(0, 3).forEach((slot, index) => show(slot, words, () => index === 0 && card(null, paragraph(words))));
      return { onward: view.source === "drawn" && "Next" };
    }
    const needsMarks = !view.corners && seen.anchors.filter(({ outline }) => outline).length < 3;
    return view.source === "photo" && (isMarking || needsMarks || view.has_new_photo)
      ? markCorners(step)
      : findTable(step);
  },
};
