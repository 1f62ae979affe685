// The second step: ordering tags, and the sheets that they come on.

import { confirmed } from "../../confirmation.js";
import { button, html, link, show } from "../../dom.js";
import { drawControl, drawField } from "../../controls.js";
import { fileUrl } from "../../server.js";
import { refreshNow, run } from "../commands.js";
import { openReprintSheet } from "../reprint.js";
import { card, note, randomKey, row, select } from "../widgets.js";
import { prefer } from "./size.js";
import { drawTagging, SHEET } from "./drawings.js";

/** @import { SetupView } from "views" */
/** @import { StepState } from "./page.js" */

const DESIGNS = Object.entries({
  twin: "twin-tab strips",
  single: "one-tab strips",
  vehicle: "vehicle tags",
  terrain: "terrain tags",
});
const PAPERS = Object.entries({ a4: "A4", letter: "Letter" });
const BASES = [
  ...[20, 25, 28.5, 30, 32, 40, 50, 60].map((across) => [across, `${across} mm round`]),
  ...[20, 25, 30, 40, 50].map((side) => [[side, side], `${side} mm square`]),
  [[25, 50], "25 × 50 mm"],
];
const DEFAULT_TAB = 10;
const DEFAULT_TAG = 20;

let order = null;
let made = null;

const isAStrip = ({ design }) => design === "twin" || design === "single";
const batchOf = (design, count) => ({ design, count, base_mm: 25 });
/** @param {SetupView} view */
const advisedTab = (view) =>
  Math.max(
    DEFAULT_TAB,
    view.smallest_tag ?? view.mountings.find(({ is_suitable }) => is_suitable)?.smallest_tag_mm ?? 0,
  );

/** @param {SetupView} view */
function startOrder({ stock }) {
  const batches = stock.is_fresh ? [batchOf("twin", 16), batchOf("terrain", 12)] : [batchOf("twin", 8)];
  return { batches, key: randomKey(), anchors: stock.is_fresh, board: false, untagged: false, tab: null };
}

const pdfLink = (label, view, codes, board = false, attributes = {}) =>
  link(label, fileUrl("tablesight-tags.pdf", { paper: view.preferences.paper, tags: codes, board }), {
    target: "_blank",
    ...attributes,
  });

async function make(view) {
  const tab = order.tab ?? advisedTab(view);
  const sized = (batch) => ({
    ...batch,
    size_mm: isAStrip(batch) ? tab : Math.min(50, Math.max(DEFAULT_TAG, Math.ceil(1.3 * tab))),
  });
  const { key, anchors, board, untagged, batches } = order;
  const issued = await run(
    "issue-tags",
    { order: key, anchors, batches: batches.map(sized), for_the_untagged_mm: untagged ? tab : null },
    "Making the sheets…",
  );
  if (!issued) return;
  order = null;
  showSheets({ codes: issued.sheet, board });
}

function showSheets(sheets) {
  made = sheets;
  refreshNow();
}

function addBatch() {
  order.batches.push(batchOf("twin", 4));
  refreshNow();
}

function drawBatch(batch) {
  const change = (changes) => {
    Object.assign(batch, changes);
    refreshNow();
  };
  const count = {
    type: "number",
    inputmode: "numeric",
    min: 0,
    max: 100,
    value: batch.count,
    "aria-label": "How many",
  };
  return html(
    "div",
    { class: "row batch" },
    html("input", { ...count, input: ({ target }) => (batch.count = Number(target.value)) }),
    select("Design", DESIGNS, batch.design, (design) => change({ design })),
    isAStrip(batch) && select("Base", BASES, batch.base_mm, (base_mm) => change({ base_mm })),
  );
}

/** @param {SetupView} view */
function drawOrder(view) {
  const { stock, preferences } = view;
  const option = (key, label, help) => drawControl({ label, help, value: order[key] }, (value) => (order[key] = value));
  const smallest = view.smallest_tag
    ? `Your camera reads ${view.smallest_tag} mm and up.`
    : "The Camera step gives the smallest.";
  const large = {
    label: "I will tag over 110 things",
    help: "Finer codes, which need tags a sixth larger. Choose before printing.",
    value: stock.is_large,
  };
  return card(
    "What to print",
    order.batches.map(drawBatch),
    button("Add another kind", addBatch),
    note("A miniature often hides one tab, so twin tabs are the safer. One tab takes less room."),
    html(
      "div",
      {},
      option("anchors", "The four corner anchors"),
      option("board", "The lens calibration board", "For the optional last step."),
      stock.untagged > 0 && option("untagged", `Strips for your ${stock.untagged} untagged miniatures`),
      drawControl(
        { label: "Tag on a tab (mm)", help: smallest, value: order.tab ?? advisedTab(view), step: 1 },
        (tab) => (order.tab = Number(tab)),
      ),
      drawField(
        "Paper",
        null,
        select("Paper", PAPERS, preferences.paper, (paper) => prefer({ paper })),
      ),
      stock.is_fresh && drawControl(large, (is_large) => run("choose-codes", { is_large })),
    ),
  );
}

const drawMade = (view) =>
  card(
    "Your sheets are ready",
    pdfLink("Open the PDF", view, made.codes, made.board, { class: "main" }),
    html(
      "ol",
      {},
      html("li", {}, "Print at 100%, or “Actual size”, on matt paper. Thin card lies flatter."),
      html("li", {}, "Hold a ruler against the one at the foot of the page."),
      html("li", {}, "Cut on the dotted lines. The white round each tag is part of it."),
    ),
    button("Make some more", () => showSheets(null)),
  );

/** @param {SetupView} view */
function drawStock(view) {
  const { anchors, unused, in_use, unprinted, codes_left } = view.stock;
  const forget = async (codes) =>
    (await confirmed(
      "Forget these tags?",
      "Forget the tags",
      "Any that you have printed will no longer be recognised.",
    )) && run("forget-tags", { codes });
  const entry = (label, codes, ...more) =>
    drawField(label, null, row(pdfLink("PDF", view, codes, false, { "aria-label": `PDF: ${label}` }), more), "div");
  return card(
    "Print again",
    html(
      "div",
      {},
      unprinted.length > 0 && entry(`Not yet printed: ${unprinted.length}`, unprinted),
      entry("The anchors", anchors),
      in_use.length > 0 && entry(`The ${in_use.length} tags in use`, in_use),
      Object.entries(unused).map(([label, codes]) =>
        entry(
          `${label}: ${codes.length} unused`,
          codes,
          button("Forget", () => forget(codes)),
        ),
      ),
    ),
    button("Reprint one tag", openReprintSheet),
    note(`${codes_left} more codes can be given out.`),
  );
}

export const printStep = {
  title: "Print",
  isWanted: ({ source }) => source !== "drawn" && source !== "photo",
  /** @param {StepState<null>} step */
  draw({ view, scene, slots: [first, stock] }) {
    scene.showDrawing(SHEET, [], drawTagging);
    order ??= startOrder(view);
    const kinds = order.batches.map(({ design }) => design);
    show(first, [made, kinds, view.stock, view.preferences.paper, advisedTab(view)], () =>
      made ? drawMade(view) : drawOrder(view),
    );
    show(stock, [view.stock, view.preferences.paper], () => drawStock(view));
    return made
      ? { onward: "They are printed", isMain: false }
      : { onward: !view.stock.is_fresh && "Next", isMain: false, task: ["Make the sheets", () => make(view)] };
  },
};
