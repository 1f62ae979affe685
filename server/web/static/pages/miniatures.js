// The collection's miniatures, and the files that hold them.

import { bullets, button, byId, classes, filePicker, html, link, show } from "../dom.js";
import { closeSheet, openForm, openSheet } from "../forms.js";
import * as server from "../server.js";
import { attempt, keepUp, run, send } from "./commands.js";
import { attemptAsking } from "./questions.js";
import { card, mainButton, note, portrait, row, slots, verdict } from "./widgets.js";

let paper = null;
const [caveat, newcomers, crew, enemies, files] = slots(5);
byId("page").replaceChildren(html("h1", {}, "Your miniatures"), caveat, newcomers, crew, enemies, files);

async function edit(miniature, version) {
  const { id = null, has_picture } = miniature;
  const form = await run("open-miniature", { id }, "Opening…");
  if (!form) return;
  const opened = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const save = async (values) => {
    const saved = await attemptAsking("save-miniature", { id, values, opened, rules: form.rules });
    if (!saved)
      throw new Error("Not saved, as another tablet has changed the same thing. Your changes are still here.");
    // The timeout lets the form close first.
    if (saved.reprint !== null) setTimeout(() => offerReprint(saved.reprint));
  };
  const submit = (values) => (values ? save(values) : attempt("delete-miniature", { id }));
  const game = note(`This is its profile in ${form.game}. Each game keeps its own.`);
  openForm(form, submit, { lead: [has_picture && portrait("figure", id, version), game] });
}

function offerReprint(tab) {
  const pdf = server.fileUrl("tablesight-tags.pdf", { paper, tags: tab });
  openSheet(
    "Print its strip again",
    html(
      "p",
      {},
      `The tags of strip ${tab} have been moved to suit this base. Print it at 100% and swap it for the old one.`,
    ),
    link("Open the PDF", pdf, { target: "_blank", class: "main" }),
  );
}

const addToBattle = (miniatures) => run("field-miniatures", { ids: miniatures.map(({ id }) => id) });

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
      button("To the battle", () => addToBattle([miniature]), { "aria-label": `${name} to the battle` }),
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
    waiting.length > 1 && row(button(`All ${waiting.length} to the battle`, () => addToBattle(waiting))),
  );
}

// Shows what a file would change, and imports it once the player agrees. If the collection has changed in the
// meantime, the server sends the changes again.
async function importFile(kind, file, fields = { preview: true }) {
  const outcome = await send(kind, file, fields);
  if (!outcome) return closeSheet();
  const { notes, changes, warnings, digest } = outcome;
  if (notes) return openSheet("Imported", [bullets(notes), note("You can undo this under Files.")]);
  const hasChanges = changes.length > 0;
  openSheet(
    `Import ${file.name}?`,
    [
      warnings.map((warning) => verdict(false, warning)),
      hasChanges ? bullets(changes) : html("p", {}, "The collection already has everything in this file."),
    ],
    [
      button("Cancel", closeSheet),
      hasChanges && mainButton("Import", () => importFile(kind, file, { previewed: digest })),
    ],
  );
}

function drawFiles({ earlier_kits: earlier, last_import, game }) {
  const undo = ({ id, file }) =>
    button(
      `Undo the import of ${file}`,
      () => confirm(`Undo the import of ${file}?`) && run("undo-roster-import", { id }),
    );
  const swap = (contents, number) =>
    button(`Go back to ${contents}`, () => confirm("A new battle starts. Go on?") && run("undo-import", { number }));
  return card(
    "Files",
    note(`A roster is a CSV spreadsheet of miniatures and their profiles in ${game}. Export one to see its columns.`),
    row(
      filePicker("Import a roster", ".csv,.tsv,.txt,text/csv", (file) => importFile("roster", file)),
      link("Export the roster", server.fileUrl("roster.csv")),
    ),
    last_import && row(undo(last_import)),
    note("The kit is everything: miniatures, terrain, and which tag is what. Keep a copy, and your prints stay good."),
    row(
      filePicker("Import a kit", ".json,application/json", (file) => importFile("kit", file)),
      link("Export the kit", server.fileUrl("kit.json")),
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
  ({ paper } = view.preferences);
  const blanks = miniatures.filter(({ is_blank }) => is_blank);
  const seen = blanks.filter(({ is_in_view }) => is_in_view);
  const cameraState = [camera?.is_live, Boolean(camera?.trouble)];
  show(newcomers, [seen, blanks.length, cameraState], () => drawNewcomers(seen, blanks.length > 0, view));
  for (const [slot, wanted, title, ifNone] of [
    [crew, "player", "Your side", "Nobody yet. A battle can also roll a crew or a force for you."],
    [enemies, "enemy", "Enemies", "None yet, and none is needed: any tagged miniature can stand in for an enemy."],
  ]) {
    const named = miniatures.filter(({ side, is_blank }) => side === wanted && !is_blank);
    show(slot, [named, version], () => drawSide(title, named, version, ifNone));
  }
  show(files, [view.earlier_kits, view.last_import, view.game], () => drawFiles(view));
  show(
    caveat,
    view.battle_has_begun,
    () => view.battle_has_begun && note("Changes made here count from the next battle."),
  );
}

keepUp(() => server.view("miniatures"), draw, "table");
