// "Lay out my table": ghosts to put the terrain on, and the layouts that have been kept.

import { CaptionLayout } from "../captions.js";
import { confirmed } from "../confirmation.js";
import { button, html, iconButton, link, show } from "../dom.js";
import { drawControl } from "../controls.js";
import { drawPiece } from "../pieces.js";
import { labelOf } from "../plan.js";
import * as server from "../server.js";
import { Stage, tablePicture } from "../stage.js";
import { follow, run } from "./commands.js";
import { nearestOnOutline } from "./terrain/geometry.js";
import { drawThumbnail } from "./terrain/thumbnail.js";
import {
  card,
  details,
  drawVerdict,
  emptyState,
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
} from "./widgets.js";

/** @import { DrawnTerrain, Layout, LayoutView } from "views" */

const NEAR_ENOUGH = 1;
const KEY = "tablesight-layout";
const FILLS = { light: "Light", usual: "Usual", dense: "Dense" };

/** @type {LayoutView} */
let view = null;
// The page's state outlasts a reload, as the tablet may sleep while the pieces are fetched.
let page = { fill: "usual", without: [], layout: null, ...JSON.parse(sessionStorage.getItem(KEY)) };
const stage = new Stage("The layout", ["terrain", "ghosts"], { redraw: draw });
const [maker, proposal, saved] = slots(3);
splitPage(stage, maker, proposal, saved);

function update(changes) {
  page = { ...page, ...changes };
  sessionStorage.setItem(KEY, JSON.stringify(page));
  draw();
}

async function propose() {
  const layout = await run("propose-layout", { fill: page.fill, without: page.without }, "Laying out the table…");
  if (layout) update({ layout });
}

/** @param {DrawnTerrain[]} terrain */
const placesOf = (terrain) => terrain.map(({ id, at, heading }) => ({ id, at, heading }));

/** @param {DrawnTerrain} ghost */
function isInPlace({ id, outline }) {
  const seen = view.in_view[id];
  const lieOn = (corners, other) => corners.every((corner) => nearestOnOutline(other, corner).gap <= NEAR_ENOUGH);
  return Boolean(seen) && lieOn(seen, outline) && lieOn(outline, seen);
}

function drawMaker() {
  if (view.owned.length === 0)
    return emptyState(
      "mountain",
      "No terrain to lay out",
      "Add the terrain that you own, and a fair layout is made from it.",
      link("Add terrain", "/terrain", { class: "main" }),
    );
  const leaveOut = (id) => (isWanted) =>
    update({ without: page.without.filter((each) => each !== id).concat(isWanted ? [] : id) });
  const choice = (piece) =>
    drawControl({ label: labelOf(piece), value: !page.without.includes(piece.id) }, leaveOut(piece.id));
  return card(
    "Lay out my table",
    note("How much terrain do you want? It is shared fairly between the two sides."),
    row(Object.entries(FILLS).map(([fill, label]) => toggle(label, fill === page.fill, () => update({ fill })))),
    details("Pieces to pick from", view.owned.map(choice)),
    page.layout ? button("Another layout", propose) : mainButton("Make a layout", propose),
  );
}

/** @param {Layout} layout */
function drawProposal({ terrain, notes = [] }) {
  const use = async () => {
    if (
      view.battle_has_begun &&
      !(await confirmed("Change the terrain of the battle that is on the table?", "Change the terrain"))
    )
      return;
    if (!(await run("use-layout", { places: placesOf(terrain) }))) return;
    update({ layout: null });
    location.assign("/battle");
  };
  const owned = (ghost) => view.owned.find(({ id }) => id === ghost.id);
  const item = (ghost) =>
    html(
      "li",
      {},
      owned(ghost) && drawThumbnail(owned(ghost), view),
      labelOf(ghost),
      isInPlace(ghost) && verdict(true),
    );
  return card(
    null,
    paragraph("Put each piece on its ghost.", view.camera?.is_live && " One with a tag turns green when it is there."),
    row(
      mainButton("Use this layout", use),
      button("Discard", () => update({ layout: null })),
    ),
    notes.map(drawVerdict),
    details("The pieces to fetch", html("ul", { class: "pieces" }, terrain.map(item))),
  );
}

// The box is made once, so that what has been typed outlasts a redraw.
const nameBox = html("input", { type: "text", "aria-label": "Name for this layout", placeholder: "Name" });

function drawSaved() {
  const save = async () => {
    const places = placesOf(page.layout?.terrain ?? view.on_the_table);
    if (await run("save-layout", { name: nameBox.value, places })) nameBox.value = "";
  };
  const units = new Units(view.preferences);
  const origin = (size) =>
    String(size) !== String(view.size) &&
    html("small", {}, `From a table of ${size.map((side) => units.text(side)).join(" by ")}`);
  /** @param {Layout} favourite */
  const entry = ({ name, size, terrain }) =>
    titleRow(
      button([name, origin(size)], () => update({ layout: { terrain, size: view.size } }), { class: "wide" }),
      iconButton(
        `Delete ${name}`,
        "trash-2",
        async () =>
          (await confirmed(`Delete ${name}?`, "Delete the layout")) && run("save-layout", { name, size, places: null }),
        {
          class: "plain",
        },
      ),
    );
  return card(
    "Favourites",
    view.favourites.length > 0
      ? view.favourites.map(entry)
      : note("Keep a layout that you like, to set it up again another day."),
    row(nameBox, button(page.layout ? "Save this one" : "Save the table as it is", save)),
  );
}

function draw() {
  if (page.layout && String(page.layout.size) !== String(view.size)) page.layout = null;
  const { layout, fill } = page;
  const plan = stage.frame(view.size, tablePicture(view.camera), { margin: 0.3 });
  const [standing, ghosts] = layout ? [[], layout.terrain] : [view.on_the_table, []];
  const arrivals = ghosts.map(isInPlace);
  const names = new CaptionLayout(plan);
  show(stage.layers.terrain, [plan, standing], () => standing.map((piece) => drawPiece(plan, piece, names)));
  show(stage.layers.ghosts, [plan, ghosts, arrivals], () =>
    ghosts.map((ghost, index) =>
      drawPiece(plan, ghost, names, { class: arrivals[index] ? "awaited arrived" : "awaited" }),
    ),
  );
  show(maker, [view.owned.map(labelOf), fill, Boolean(layout)], drawMaker);
  show(proposal, [layout, arrivals], () => layout && drawProposal(layout));
  show(saved, [view.favourites, view.owned.length, Boolean(layout)], () => view.owned.length > 0 && drawSaved());
}

follow(
  "table",
  () => server.view("layout"),
  (latest) => {
    view = latest;
    draw();
  },
);
