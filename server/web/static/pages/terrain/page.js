// The collection's terrain: what is on the table, tracing and drawing more, and editing one piece.

import { CaptionLayout } from "../../captions.js";
import { confirmed } from "../../confirmation.js";
import { button, html, iconButton, link, nameDrawing, patch, show } from "../../dom.js";
import { drawPiece } from "../../pieces.js";
import { labelOf } from "../../plan.js";
import * as server from "../../server.js";
import { Stage, tablePicture } from "../../stage.js";
import { follow, notify, run } from "../commands.js";
import { runAsking } from "../questions.js";
import {
  card,
  mainButton,
  note,
  paragraph,
  row,
  slots,
  splitPage,
  titleRow,
  toggle,
  Units,
  verdict,
} from "../widgets.js";
import { TerrainDraft } from "./draft.js";
import { Drawing, SHAPES, usualRuin } from "./drawing.js";
import { Editing } from "./editing.js";
import { drawKind, drawMeasures, drawOpenings, drawTags, drawTools } from "./editor.js";
import { minus, nearestOnOutline, plus } from "./geometry.js";
import { applyTool, drawHandles, grabHandle } from "./handles.js";
import { RUINS } from "./presets.js";
import { Preview } from "./preview.js";
import { drawSide, frameSide, grabSide, tapSide } from "./side.js";
import { drawThumbnail, drawWallsThumbnail } from "./thumbnail.js";
import { drawPoints, drawWallPicker } from "./wall-form.js";

/** @import { KitTerrain, OfferedHeight, Sketch, TerrainView } from "views" */

const NEAR_A_PIECE = 0.5;
const LONGEST_STEM = 75;
const VIEWS = { above: "Above", side: "Side", perspective: "Perspective" };

/** @type {TerrainView} */
let view = null;
let drawing = null;
let editor = null;
let waiting = [];
// The view, and the wall in it, that the stage has been zoomed for.
let framed = null;

const stage = new Stage("The table", ["standing", "work"], { redraw: draw, grab, tap });
const preview = new Preview();
const [tabs, parts, footer] = [html("div", { class: "row tabs" }), slots(5), html("footer")];
const workspace = html("div", { class: "workspace" }, tabs, stage.element, preview.element);
splitPage({ element: workspace }, parts, footer);

// Ends any typing, as a field that has the focus is not redrawn.
const leaveTheField = () => /** @type {HTMLElement} */ (document.querySelector("input:focus"))?.blur();

function pieceAt(point, element) {
  const id = element.closest("[data-terrain]")?.dataset.terrain;
  const isNear = ({ outline }) => nearestOnOutline(outline, point).gap < NEAR_A_PIECE;
  return view.on_the_table.find((piece) => piece.id === id) ?? view.on_the_table.find(isNear);
}

function grab(from, element) {
  if (editor) leaveTheField();
  if (editor) return (editor.view === "side" ? grabSide : grabHandle)(editor, stage.plan, from, element);
  if (drawing) return drawing.grab(from);
  const [piece, { plan }] = [pieceAt(from, element), stage];
  const carry = (to) => {
    const [x, y] = to ? minus(plan.toScreen(to), plan.toScreen(from)) : [];
    show(
      stage.layers.work,
      to,
      () => to && drawPiece(plan, piece, null, { class: "awaited", transform: `translate(${x} ${y})` }),
    );
  };
  const drop = (to) =>
    run("place-terrain", { id: piece.id, at: plus(piece.at, minus(to, from)) }).then(() => carry(null));
  return piece && { move: carry, drop, cancel: () => carry(null) };
}

function tap(point, element) {
  if (drawing) return drawing.tap(point, stage.plan);
  if (!editor) return pieceAt(point, element) && open(pieceAt(point, element).id);
  editor.change(() => (editor.view === "side" ? tapSide : applyTool)(editor, stage.plan, point));
}

/** @param {Sketch} sketch */
const hasPicture = (sketch) => Boolean(view.camera?.frame) && sketch.is_on_the_table;

/** @param {Sketch} sketch */
const draftOf = (sketch) => new TerrainDraft(sketch, hasPicture(sketch) && sketch.tags.length > 0);

async function open(id) {
  const sketch = await run("open-terrain", { id }, "Opening…");
  if (sketch) edit([draftOf(sketch)]);
}

// Opens the first draft in the editor, and queues the rest.
/** @param {TerrainDraft[]} drafts */
function edit([draft, ...rest]) {
  [drawing, waiting] = [null, rest];
  editor = draft ? new Editing(draft, hasPicture(draft.sketch), view, draw) : null;
  for (const part of [stage.layers.work, ...parts]) patch(part, null);
  preview.reset();
  notify(null);
  draw();
  if (editor) stage.svg.focus({ preventScroll: true });
}

// Gives a copy of a piece, with the next free number in its name, and beside it on the side of the table's middle.
function copyOf(draft) {
  const stem = draft.piece.name.replace(/ \d+$/, "").slice(0, LONGEST_STEM);
  const taken = new Set([draft.piece.name, ...view.owned.map(labelOf)]);
  let number = 2;
  while (taken.has(`${stem} ${number}`)) number++;
  const copy = draft.copy(`${stem} ${number}`);
  const xs = draft.outline.map(([x]) => x);
  const [x, gap] = [draft.middle[0], Math.max(...xs) - Math.min(...xs) + 1];
  copy.shift([Math.min(gap, view.size[0] / 2) * (x < view.size[0] / 2 ? 1 : -1), 0]);
  return copy;
}

async function trace() {
  const { sketches } = (await run("trace", {}, "Tracing…")) ?? {};
  if (!sketches) return;
  edit(sketches.map(draftOf));
  const advice = view.camera.is_live ? "Take the picture without the piece, then put it down." : "Draw the pieces.";
  if (sketches.length === 0) notify(`Nothing new was found. ${advice}`);
  else if (!view.has_bare_picture)
    notify("With no picture of the bare table, only tags are found. Pull the square into shape.");
}

const numbered = (number, words) => html("p", { class: "numbered" }, html("b", {}, `${number}`), words);

/** @param {TerrainView} view */
function drawTracing({ camera, has_bare_picture }) {
  if (!camera?.frame)
    return (
      camera &&
      card("Trace a piece", paragraph("The camera has not found the table."), link("To the set-up", "/setup#table"))
    );
  const photograph = () => run("photograph-bare-table", {}, "Taking the picture…");
  return card(
    "Trace a piece",
    camera.is_live
      ? [
          numbered(1, "Take a picture of the table without it."),
          has_bare_picture
            ? titleRow(verdict(true, "Taken"), button("Take it again", photograph))
            : mainButton("Take the picture", photograph),
          numbered(2, "Put down one piece or several, clear of each other."),
          note("Lay a tag flat on each, and it is recognised wherever it stands."),
          camera.simulated && button("Put one down for me", () => run("practise", { bring: "terrain" })),
        ]
      : note("Pieces in the photo that carry a terrain tag can be picked out. Draw the others."),
    has_bare_picture ? mainButton("Trace", trace) : button("Trace", trace),
  );
}

/** @param {TerrainView} view */
function drawOfferedHeights({ offered_heights, preferences }) {
  const units = new Units(preferences);
  /** @param {OfferedHeight} offer */
  const draw = ({ id, label, typed, seen }) => [
    paragraph(`${label} looks ${units.text(seen)} high to the camera, not ${units.text(typed)}.`),
    row(
      mainButton(`Make it ${units.text(seen)}`, () => run("correct-height", { id, height: seen })),
      button(`Keep ${units.text(typed)}`, () => run("keep-height", { id })),
    ),
  ];
  return offered_heights.length > 0 && card("Check a height", offered_heights.map(draw));
}

function drawShapes() {
  const begin = (name) => {
    drawing = new Drawing(name, { change: draw, finish: (draft) => edit([draft]) });
    draw();
  };
  const ruin = (name) => button([drawWallsThumbnail(usualRuin(name)), name], () => begin(name));
  return card(
    "Draw a piece",
    row(Object.keys(SHAPES).map((name) => button(name, () => begin(name)))),
    html("div", { class: "looks three ruins", role: "group", "aria-label": "Ruins" }, Object.keys(RUINS).map(ruin)),
  );
}

/** @param {TerrainView} view */
function drawOwned({ owned, on_the_table }) {
  /** @param {KitTerrain} piece */
  const entry = (piece) => {
    const { id, tags } = piece;
    const isOut = on_the_table.some((each) => each.id === id);
    const label = isOut ? "Take off" : "Put on";
    const command = isOut ? "take-terrain-off" : "place-terrain";
    const words = html(
      "span",
      {},
      labelOf(piece),
      html("small", {}, tags.length > 0 ? `tag ${tags.map(({ tag }) => tag).join(", ")}` : "no tag"),
    );
    return titleRow(
      button([drawThumbnail(piece, view), words], () => open(id), { class: "wide entry" }),
      !(id in view.in_view && isOut) &&
        button(label, () => run(command, { id }), { "aria-label": `${label}: ${labelOf(piece)}` }),
    );
  };
  return card(
    "Your terrain",
    owned.length > 0
      ? [owned.map(entry), link("Lay out my table", "/layout")]
      : note("Nothing yet. Each piece that you trace or draw is kept for later battles."),
  );
}

function drawFooter() {
  const { draft, key } = editor;
  const then = (done) => done && edit(waiting);
  const store = async () =>
    draft.fault ? notify(draft.fault) : runAsking("save-terrain", { sketch: draft.saved, key });
  const copy = async () => (await store()) && edit([copyOf(draft), ...waiting]);
  const remove = async () =>
    then(
      (await confirmed(`Delete the ${draft.piece.name}?`, "Delete the piece")) &&
        (await run("delete-terrain", { id: draft.id })),
    );
  return [
    waiting.length > 0 &&
      titleRow(
        note(`${waiting.length} more to look at.`),
        button("Skip them all", () => edit([])),
      ),
    html(
      "div",
      { class: "row unbroken" },
      button(waiting.length > 0 ? "Skip" : "Cancel", () => edit(waiting)),
      !draft.sketch.is_new && iconButton("Delete", "trash-2", remove),
      button("Save and copy", copy),
      mainButton("Save", async () => then(await store())),
    ),
  ];
}

// Changes the view, or the wall in it.
function lookAt(choice) {
  leaveTheField();
  editor.change(() => Object.assign(editor, { shaping: null }, choice));
  if (editor.view === "side") preview.face(editor.face);
}

function drawTabs() {
  const tab = ([name, label]) =>
    (name !== "side" || editor.draft.hasWalls) && toggle(label, name === editor.view, () => lookAt({ view: name }));
  const undo = () => {
    leaveTheField();
    editor.undo();
  };
  return [
    Object.entries(VIEWS).map(tab),
    iconButton("Undo", "undo-2", undo, { class: "undo", disabled: editor.canUndo ? null : "" }),
  ];
}

function drawEditor(plan) {
  const { draft, key, shaping } = editor;
  const isSide = editor.view === "side";
  show(stage.layers.work, [plan, key, draft.piece, draft.tags, shaping, isSide && editor.face.edge], () =>
    isSide ? drawSide(editor, plan) : drawHandles(editor, plan),
  );
  const cards = isSide
    ? [
        drawWallPicker(editor, (edge) => lookAt({ edge })),
        drawTools(editor),
        drawPoints(editor),
        drawOpenings(editor),
        drawMeasures(editor),
      ]
    : [
        shaping === null && drawKind(editor),
        editor.view === "above" && drawTools(editor),
        drawMeasures(editor),
        drawOpenings(editor),
        drawTags(editor),
      ];
  cards.forEach((each, index) => patch(parts[index], each));
  preview.follow(draft);
}

function frameTable() {
  const level = editor?.hasPicture && server.fileUrl("level.jpg", { z: editor.draft.level.toFixed(2), v: editor.key });
  return stage.frame(view.size, editor ? level : tablePicture(view.camera), { margin: editor ? 3 : 0.3 });
}

// Zooms the stage to what is being edited, and scrolls its form to the top, once for each view of it.
function frameOnce() {
  const wanted = String(
    editor && [editor.key, editor.view, editor.view === "side" && editor.face.edge, editor.shaping],
  );
  if (framed === wanted) return;
  framed = wanted;
  footer.parentElement.scrollTop = 0;
  if (editor?.view === "above") stage.closeIn(editor.draft.middle, Math.max(1.7 * Math.max(...editor.draft.sides), 7));
  else stage.showAll();
}

function draw() {
  workspace.dataset.view = editor?.view ?? "table";
  workspace.parentElement.classList.toggle("editing", Boolean(editor));
  stage.element.classList.toggle("sheet", editor?.view === "side");
  patch(tabs, editor && drawTabs());
  drawOn(editor?.view === "side" ? frameSide(stage, editor) : frameTable());
  frameOnce();
}

function drawOn(plan) {
  const { is_on_the_table = true, is_new, piece: edited } = editor?.draft.sketch ?? {};
  const standing =
    is_on_the_table && editor?.view !== "side" ? view.on_the_table.filter(({ id }) => is_new || id !== edited?.id) : [];
  const names = new CaptionLayout(plan);
  const drawStanding = (piece) => {
    if (editor || drawing) return drawPiece(plan, piece, names, { class: "faint" });
    const control = { "data-terrain": piece.id, tabindex: 0, role: "button" };
    return nameDrawing(drawPiece(plan, piece, names, control), [labelOf(piece)]);
  };
  show(stage.layers.standing, [plan, standing, !(editor || drawing)], () => standing.map(drawStanding));
  show(footer, editor?.key, () => editor && drawFooter());
  if (editor) return drawEditor(plan);

  if (drawing) show(stage.layers.work, [plan, drawing.points], () => drawing.drawMarks(plan));
  const { camera, has_bare_picture, owned, on_the_table, in_view, edition } = view;
  const cameraState = [Boolean(camera?.frame), camera?.is_live, has_bare_picture];
  show(parts[0], [!drawing, view.offered_heights, view.preferences], () => !drawing && drawOfferedHeights(view));
  show(parts[1], [drawing?.name, cameraState], () => (drawing ? drawing.drawPanel(view.size) : drawTracing(view)));
  show(parts[2], !drawing, () => !drawing && drawShapes());
  show(
    parts[3],
    [!drawing, owned, on_the_table.map(({ id }) => id), Object.keys(in_view), edition],
    () => !drawing && drawOwned(view),
  );
}

addEventListener("beforeunload", (event) => editor && event.preventDefault());
follow(
  "table",
  () => server.view("terrain"),
  (latest) => {
    view = latest;
    draw();
  },
);
