// The collection's terrain: what is on the table, tracing and drawing more, and editing one piece.

import { button, html, link, patch, show } from "../../dom.js";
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
  randomKey,
  row,
  slots,
  splitPage,
  titleRow,
  Units,
  verdict,
} from "../widgets.js";
import { TerrainDraft } from "./draft.js";
import { Drawing, SHAPES } from "./drawing.js";
import { drawKind, drawMeasures, drawParts, drawTools } from "./editor.js";
import { crossesItself, minus, nearestOnOutline, plus } from "./geometry.js";
import { applyTool, drawHandles, grabHandle } from "./handles.js";
import { drawThumbnail } from "./looks.js";

/** @import { KitTerrain, Sketch, TerrainView } from "views" */

const NEAR_A_PIECE = 0.5;

/** @type {TerrainView} */
let view = null;
let drawing = null;
let editor = null;
let waiting = [];

const stage = new Stage("The table", ["standing", "work"], { redraw: draw, grab, tap });
const [parts, footer] = [slots(4), html("footer")];
splitPage(stage, parts, footer);

function pieceAt(point, element) {
  const id = element.closest("[data-terrain]")?.dataset.terrain;
  const isNear = ({ outline }) => nearestOnOutline(outline, point).gap < NEAR_A_PIECE;
  return view.on_the_table.find((piece) => piece.id === id) ?? view.on_the_table.find(isNear);
}

function grab(from, element) {
  if (editor) return grabHandle(editor.draft, stage.plan, from, element, draw);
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
  const { draft, tool, floor } = editor;
  editor.change(() => applyTool(draft, stage.plan, tool, point, draft.floors[floor - 1] ?? 0));
}

async function open(id) {
  const sketch = await run("open-terrain", { id }, "Opening…");
  if (sketch) edit([sketch]);
}

// Opens the first sketch in the editor, and queues the rest.
/** @param {Sketch[]} sketches */
function edit([sketch, ...rest]) {
  [drawing, editor, waiting] = [null, null, rest];
  if (sketch) {
    const hasPicture = Boolean(view.camera?.frame) && sketch.is_on_the_table;
    const draft = new TerrainDraft(sketch, hasPicture && sketch.tags.length > 0);
    const change = (work) => {
      work();
      draw();
    };
    editor = { draft, hasPicture, change, key: Date.now(), tool: null, floor: 0, units: new Units(view.preferences) };
    stage.closeIn(draft.middle, Math.max(1.7 * draft.sides[0], 1.7 * draft.sides[1], 7));
  } else stage.showAll();
  footer.parentElement.scrollTop = 0;
  for (const part of [stage.layers.work, ...parts]) patch(part, null);
  notify(null);
  draw();
  if (editor) stage.svg.focus({ preventScroll: true });
}

async function trace() {
  const { sketches } = (await run("trace", {}, "Tracing…")) ?? {};
  if (!sketches) return;
  edit(sketches);
  const advice = view.camera.is_live ? "Take the picture without the piece, then put it down." : "Draw the pieces.";
  if (sketches.length === 0) notify(`Nothing new was found. ${advice}`);
  else if (!view.has_bare_picture)
    notify("With no picture of the bare table, only tags are found. Pull the square into shape.");
}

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
          paragraph("1. Take a picture of the table without it."),
          has_bare_picture
            ? titleRow(verdict(true, "Taken"), button("Take it again", photograph))
            : mainButton("Take the picture", photograph),
          paragraph(
            "2. Put down one piece or several, clear of each other. Give each a tag, lying flat, and it is recognised wherever it stands.",
          ),
          camera.simulated && button("Put one down for me", () => run("practise", { bring: "terrain" })),
        ]
      : note("Pieces in the photo that carry a terrain tag can be picked out. Draw the others."),
    has_bare_picture ? mainButton("Trace", trace) : button("Trace", trace),
  );
}

function drawShapes() {
  const begin = (name) => {
    drawing = new Drawing(name, { change: draw, finish: (sketch) => edit([sketch]) });
    draw();
  };
  return card("Draw a piece", row(Object.keys(SHAPES).map((name) => button(name, () => begin(name)))));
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
  const { draft } = editor;
  const newKey = randomKey();
  const then = (done) => done && edit(waiting);
  const save = async () =>
    crossesItself(draft.outline)
      ? notify("The outline crosses itself. Pull its corners apart.")
      : then(await runAsking("save-terrain", { sketch: draft.saved, key: newKey }));
  const remove = async () =>
    then(confirm(`Delete the ${draft.piece.name}?`) && (await run("delete-terrain", { id: draft.id })));
  return [
    waiting.length > 0 &&
      titleRow(
        note(`${waiting.length} more to look at.`),
        button("Skip them all", () => edit([])),
      ),
    row(
      button(waiting.length > 0 ? "Skip" : "Cancel", () => edit(waiting)),
      !draft.sketch.is_new && button("Delete", remove),
      mainButton("Save", save),
    ),
  ];
}

function drawEditor(plan) {
  const { draft, key } = editor;
  show(stage.layers.work, [plan, key, draft.piece, draft.tags], () => drawHandles(draft, plan, view.templates));
  patch(parts[0], drawKind(editor));
  patch(parts[1], drawTools(editor));
  patch(parts[2], drawMeasures(editor));
  patch(parts[3], drawParts(editor));
}

function draw() {
  const level = editor?.hasPicture && server.fileUrl("level.jpg", { z: editor.draft.level.toFixed(2), v: editor.key });
  const plan = stage.frame(view.size, editor ? level : tablePicture(view.camera), { margin: editor ? 3 : 0.3 });
  const { is_on_the_table = true, is_new, piece: edited } = editor?.draft.sketch ?? {};
  const standing = is_on_the_table ? view.on_the_table.filter(({ id }) => is_new || id !== edited?.id) : [];
  const handle = (piece) =>
    editor || drawing
      ? { class: "faint" }
      : { "data-terrain": piece.id, tabindex: 0, role: "button", "aria-label": labelOf(piece) };
  show(stage.layers.standing, [plan, standing, !(editor || drawing)], () =>
    standing.map((piece) => drawPiece(plan, piece, [], handle(piece))),
  );
  show(footer, editor?.key, () => editor && drawFooter());
  if (editor) return drawEditor(plan);

  if (drawing) show(stage.layers.work, [plan, drawing.points], () => drawing.drawMarks(plan));
  const { camera, has_bare_picture, owned, on_the_table, in_view, edition } = view;
  const cameraState = [Boolean(camera?.frame), camera?.is_live, has_bare_picture];
  show(parts[0], [drawing?.name, cameraState], () => (drawing ? drawing.drawPanel(view.size) : drawTracing(view)));
  show(parts[1], !drawing, () => !drawing && drawShapes());
  show(
    parts[2],
    [!drawing, owned, on_the_table.map(({ id }) => id), Object.keys(in_view), edition],
    () => !drawing && drawOwned(view),
  );
  show(parts[3], null, () => null);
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
