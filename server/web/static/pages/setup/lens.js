// The optional last step: calibrating the lens, with pictures that take themselves.

import { confirmed } from "../../confirmation.js";
import { button, filePicker, html, link, patch, sentence, show, svg } from "../../dom.js";
import { MM_PER_INCH } from "../../plan.js";
import * as server from "../../server.js";
import { importSetupFile, refreshNow, run } from "../commands.js";
import { card, mainButton, note, paragraph, row, verdict } from "../widgets.js";
import { rectangle } from "../terrain/geometry.js";
import { prefer } from "./size.js";

/** @import { BoardSearch, SetupView } from "views" */
/** @import { StepState } from "./page.js" */

let stage = "idle";
let warnings = [];

function moveTo(next) {
  stage = next;
  refreshNow();
}

async function measure() {
  if (stage === "idle") return null;
  const starts_again = stage === "starting";
  stage = "collecting";
  const seen = await server.setupCommand("look-for-board", { starts_again });
  if (seen.is_done) stage = "idle";
  return seen;
}

/** @param {BoardSearch} seen */
function drawCoverage({ reached, board }, plan, pointOf) {
  const [rows, columns] = [reached.length, reached[0].length];
  const cell = (share, row, column) => {
    const corners = rectangle([column / columns, row / rows], [(column + 1) / columns, (row + 1) / rows]).map(pointOf);
    return svg("path", { class: share > 0.5 ? "cell reached" : "cell", d: plan.path(corners, true) });
  };
  return [
    reached.map((shares, row) => shares.map((share, column) => cell(share, row, column))),
    board.map((share) => plan.at(pointOf(share), svg("circle", { class: "spot", r: 3 * plan.pixel }))),
  ];
}

/** @param {BoardSearch} seen */
const drawProgress = ({ hint, views, progress }) =>
  card(
    "Move the board about",
    html("p", { class: "lead", "aria-live": "polite" }, hint),
    html(
      "label",
      { class: "meter" },
      `${views} ${views === 1 ? "picture" : "pictures"} taken`,
      html("progress", { value: progress }),
    ),
  );

const drawStopping = (canFinish) =>
  row(
    button("Stop", () => moveTo("idle")),
    canFinish &&
      button("Finish with these", async () => (await run("keep-lens", {}, "Working out the lens…")) && moveTo("idle")),
  );

async function importLens(file) {
  const report = await importSetupFile("lens", file);
  if (report && "notes" in report) warnings = report.notes;
  refreshNow();
}

/** @param {SetupView} view */
function drawIdle(view) {
  const { lens, camera, preferences, can_calibrate, takes_a_lens } = view;
  const board = server.fileUrl("tablesight-tags.pdf", { paper: preferences.paper, tags: "", board: true });
  const start = () => {
    warnings = [];
    moveTo("starting");
  };
  const verdictWords = lens?.distortion_model === "fisheye" ? "It is calibrated as a fisheye" : "It is calibrated";
  return card(
    "The lens",
    lens
      ? verdict(true, verdictWords, lens.rms_px && `, with an error of ${lens.rms_px.toFixed(2)} pixels`, ".")
      : paragraph("This is optional. It helps most with a wide lens, and with figures on tall buildings."),
    lens && warnings.map((warning) => verdict(false, sentence(warning))),
    camera?.accuracy && note(camera.accuracy),
    can_calibrate && [
      note("Tape the board to something flat, and hold it under the camera. The pictures take themselves."),
      link("Print the board", board, { target: "_blank" }),
      lens ? button("Calibrate again", start) : mainButton("Calibrate", start),
    ],
    takes_a_lens &&
      row(
        filePicker("Use a lens file", "", importLens),
        lens &&
          button(
            "Forget it",
            async () =>
              (await confirmed("Forget the lens calibration?", "Forget the calibration")) && run("forget-lens"),
          ),
      ),
  );
}

/** @param {SetupView} view */
function drawHeight({ preferences: { camera_height_mm } }, units) {
  const set = (inches) => prefer({ camera_height_mm: inches && inches * MM_PER_INCH });
  return card(
    "Or measure the camera's height",
    units.field(
      "Table top to lens",
      camera_height_mm && camera_height_mm / MM_PER_INCH,
      set,
      "It is quicker, and nearly as good.",
    ),
  );
}

export const lensStep = {
  title: "Lens",
  /** @param {SetupView} view */
  isWanted: ({ can_calibrate }) => can_calibrate,
  measure,
  /** @param {StepState<BoardSearch>} step */
  draw({ view, seen, units, scene, slots: [first, second] }) {
    if (seen && stage !== "idle") {
      scene.showCamera(view, seen.size, [seen.reached, seen.board], (plan, pointOf) =>
        drawCoverage(seen, plan, pointOf),
      );
      show(first, [seen.hint, seen.views], () => drawProgress(seen));
      show(second, ["stopping", seen.can_finish], () => drawStopping(seen.can_finish));
      return {};
    }
    scene.showTable(view);
    show(first, [view.lens, view.camera?.accuracy, view.can_calibrate, view.takes_a_lens, warnings], () =>
      drawIdle(view),
    );
    patch(second, view.camera && !view.lens && view.source !== "photo" && drawHeight(view, units));
    return { onward: view.lens ? "Next" : "Go on without", isMain: Boolean(view.lens) };
  },
};
