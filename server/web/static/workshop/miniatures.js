// The collection's miniatures, and the files that hold them.

import { bullets, button, byId, classes, filePicker, html, link, show } from "../dom.js";
import { openForm, openSheet } from "../forms.js";
import * as server from "../server.js";
import { attempt, keepUp, run, send } from "./errands.js";
import { card, note, portrait, row, slots } from "./widgets.js";

const [caveat, newcomers, crew, enemies, files] = slots(5);
byId("page").replaceChildren(html("h1", {}, "Your miniatures"), caveat, newcomers, crew, enemies, files);

async function edit(miniature, version) {
  const { id = null, has_picture } = miniature;
  const form = await run("open-miniature", { id }, "Opening…");
  const file = (values) => (values ? attempt("save-miniature", { id, values }) : attempt("delete-miniature", { id }));
  if (form) openForm(form, file, { lead: has_picture && portrait("figure", id, version) });
}

const field = (miniatures) => run("field-miniatures", { ids: miniatures.map(({ id }) => id) });

function drawMiniature(miniature, version) {
  const { id, name, side, tab, is_blank, is_in_battle, has_picture } = miniature;
  const status = [tab === null ? "no tag" : `tab ${tab}`, is_in_battle && "in the battle"].filter(Boolean).join(" · ");
  const face = [
    has_picture ? portrait("figure", id, version) : html("span", { class: `portrait token ${side}` }),
    html("b", {}, is_blank ? "Name it" : name),
    html("small", {}, status),
  ];
  return html(
    "div",
    { class: classes("tile", is_blank && "new") },
    button(face, () => edit(miniature, version)),
    !is_blank &&
      !is_in_battle &&
      button("To the battle", () => field([miniature]), { "aria-label": `${name} to the battle` }),
  );
}

const tiles = (miniatures, version) =>
  html(
    "div",
    { class: "tiles" },
    miniatures.map((each) => drawMiniature(each, version)),
  );

function drawNewcomers(seen, hasStrips, { camera, version }) {
  const canSee = camera?.is_live;
  const advice = !canSee
    ? "With no live camera, add your miniatures by name and move them by finger."
    : hasStrips
      ? "Stand a miniature on an unused strip and put it on the table. It appears here, ready to name."
      : "There are no unused strips. Make some, and each miniature that you put on the table appears here.";
  return card(
    "New",
    seen.length > 0 ? tiles(seen, version) : html("p", {}, advice),
    canSee && camera.trouble && html("p", { class: "warning" }, "The camera has trouble. See Health."),
    row(
      camera?.simulated && hasStrips && button("Put one down for me", () => run("practise", { bring: "miniature" })),
      canSee && link("Print more strips", "/setup#print"),
      button("Add one with no tag", () => edit({})),
    ),
  );
}

function drawSide(title, miniatures, version, ifNone) {
  const waiting = miniatures.filter(({ is_in_battle }) => !is_in_battle);
  return card(
    title,
    miniatures.length > 0 ? tiles(miniatures, version) : note(ifNone),
    waiting.length > 1 && row(button(`All ${waiting.length} to the battle`, () => field(waiting))),
  );
}

async function take(kind, file) {
  const warning = "Replace the whole collection, and the table's size and anchors? A new battle starts.";
  const taken = (kind !== "kit" || confirm(warning)) && (await send(kind, file));
  if (taken) openSheet("Imported", bullets(taken.notes));
}

function drawFiles(earlier) {
  const swap = (contents, number) =>
    button(`Go back to ${contents}`, () => confirm("A new battle starts. Go on?") && run("undo-import", { number }));
  return card(
    "Files",
    note("A roster is a spreadsheet of miniatures, saved as CSV, with a Name column. Export one to see the others."),
    row(
      filePicker("Import a roster", ".csv,.tsv,.txt,text/csv", (file) => take("roster", file)),
      link("Export the roster", server.workshopFile("roster.csv")),
    ),
    note("The kit is everything: miniatures, terrain, and which tag is what. Keep a copy, and your prints stay good."),
    row(
      filePicker("Import a kit", ".json,application/json", (file) => take("kit", file)),
      link("Export the kit", server.workshopFile("kit.json")),
    ),
    earlier.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, "Kits from before an import"),
        html("div", { class: "slot" }, earlier.map(swap)),
      ),
  );
}

function draw(view) {
  const { miniatures, version, camera } = view;
  const blanks = miniatures.filter(({ is_blank }) => is_blank);
  const seen = blanks.filter(({ is_in_view }) => is_in_view);
  const eyes = [camera?.is_live, Boolean(camera?.trouble)];
  show(newcomers, [seen, blanks.length, eyes], () => drawNewcomers(seen, blanks.length > 0, view));
  for (const [slot, wanted, title, ifNone] of [
    [crew, "player", "Your side", "Nobody yet. A battle can also roll a crew or a force for you."],
    [enemies, "enemy", "Enemies", "None yet, and none is needed: any tagged miniature can stand in for an enemy."],
  ]) {
    const named = miniatures.filter(({ side, is_blank }) => side === wanted && !is_blank);
    show(slot, [named, version], () => drawSide(title, named, version, ifNone));
  }
  show(files, view.earlier_kits, () => drawFiles(view.earlier_kits));
  show(
    caveat,
    view.battle_has_begun,
    () => view.battle_has_begun && note("Changes made here count from the next battle."),
  );
}

keepUp(() => server.view("miniatures"), draw, 700);
