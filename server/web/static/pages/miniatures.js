// The collection's miniatures, and the files that hold them.

import { confirmed } from "../confirmation.js";
import { bullets, button, byId, classes, filePicker, html, link, show } from "../dom.js";
import { closeSheet, openForm, openSheet } from "../forms.js";
import * as server from "../server.js";
import { follow, importSetupFile, run, runOrThrow } from "./commands.js";
import { runAskingOrThrow } from "./questions.js";
import { card, details, mainButton, note, paragraph, portrait, row, slots, verdict } from "./widgets.js";

/** @import { MiniaturesView, OwnedMiniature } from "views" */

let paper = null;
const [caveat, newcomers, crew, enemies, files] = slots(5);
byId("page").replaceChildren(html("h1", {}, "Your miniatures"), caveat, newcomers, crew, enemies, files);

/** @param {Partial<OwnedMiniature>} miniature */
async function edit(miniature, edition = 0) {
  const { id = null, has_picture } = miniature;
  const form = await run("open-miniature", { id }, "Opening…");
  if (!form) return;
  const opened = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const save = async (values) => {
    const saved = await runAskingOrThrow("save-miniature", { id, values, opened, rules: form.rules });
    if (!saved)
      throw new Error("Not saved, as another tablet has changed the same thing. Your changes are still here.");
    // The timeout lets the form close first.
    if (saved.reprint !== null) setTimeout(() => offerReprint(saved.reprint));
  };
  const submit = (values) => (values ? save(values) : runOrThrow("delete-miniature", { id }));
  const game = note(`This is its profile in ${form.game}. Each game keeps its own.`);
  openForm(form, submit, { lead: [has_picture && portrait("figure", id, edition), game] });
}

function offerReprint(tab) {
  const pdf = server.fileUrl("tablesight-tags.pdf", { paper, tags: tab });
  openSheet(
    "Print its strip again",
    paragraph(
      `The tags of strip ${tab} have been moved to suit this base. Print it at 100% and swap it for the old one.`,
    ),
    link("Open the PDF", pdf, { target: "_blank", class: "main" }),
  );
}

const addToBattle = (miniatures) => run("field-miniatures", { ids: miniatures.map(({ id }) => id) });

/** @param {OwnedMiniature} miniature */
function drawMiniature(miniature, edition) {
  const { id, name, side, tab, is_blank, is_in_battle, has_picture } = miniature;
  const status = [tab === null ? "no tag" : `tab ${tab}`, is_in_battle && "in the battle"].filter(Boolean).join(" · ");
  const face = [
    has_picture ? portrait("figure", id, edition) : html("span", { class: `portrait token ${side}` }),
    html("b", {}, is_blank ? "Name it" : name),
    html("small", {}, status),
  ];
  return html(
    "div",
    { class: classes("tile", is_blank && "new") },
    button(face, () => edit(miniature, edition)),
    !is_blank &&
      !is_in_battle &&
      button("To the battle", () => addToBattle([miniature]), { "aria-label": `${name} to the battle` }),
  );
}

const tiles = (miniatures, edition) =>
  html(
    "div",
    { class: "tiles" },
    miniatures.map((each) => drawMiniature(each, edition)),
  );

/** @param {OwnedMiniature[]} seen @param {boolean} hasStrips @param {MiniaturesView} view */
function drawNewcomers(seen, hasStrips, { camera, edition }) {
  const canSee = camera?.is_live;
  const advice = !canSee
    ? "With no live camera, add your miniatures by name and move them by finger."
    : hasStrips
      ? "Stand a miniature on an unused strip and put it on the table. It appears here, ready to name."
      : "There are no unused strips. Make some, and each miniature that you put on the table appears here.";
  return card(
    "New",
    seen.length > 0 ? tiles(seen, edition) : paragraph(advice),
    canSee && camera.trouble && html("p", { class: "warning" }, "The camera has trouble. See Health."),
    row(
      camera?.simulated && hasStrips && button("Put one down for me", () => run("practise", { bring: "miniature" })),
      canSee && link("Print more strips", "/setup#print"),
      button("Add one with no tag", () => edit({})),
    ),
  );
}

/** @param {string} title @param {OwnedMiniature[]} miniatures */
function drawSide(title, miniatures, edition, ifNone) {
  const waiting = miniatures.filter(({ is_in_battle }) => !is_in_battle);
  return card(
    title,
    miniatures.length > 0 ? tiles(miniatures, edition) : note(ifNone),
    waiting.length > 1 && row(button(`All ${waiting.length} to the battle`, () => addToBattle(waiting))),
  );
}

// Shows what a file would change, and imports it once the player agrees. If the collection has changed in the
// meantime, the server sends the changes again.
async function importFile(kind, file, fields) {
  const outcome = await importSetupFile(kind, file, fields);
  if (!outcome) return closeSheet();
  if ("notes" in outcome)
    return openSheet("Imported", [bullets(outcome.notes), note("You can undo this under Files.")]);
  const { changes, warnings, digest } = outcome;
  const hasChanges = changes.length > 0;
  openSheet(
    `Import ${file.name}?`,
    [
      warnings.map((warning) => verdict(false, warning)),
      hasChanges ? bullets(changes) : paragraph("The collection already has everything in this file."),
    ],
    [
      button("Cancel", closeSheet),
      hasChanges && mainButton("Import", () => importFile(kind, file, { previewed: digest })),
    ],
  );
}

/** @param {MiniaturesView} view */
function drawFiles({ earlier_kits: earlier, last_import, game }) {
  const undo = last_import && `Undo the import of ${last_import.file}`;
  const swap = (contents, number) =>
    button(
      `Go back to ${contents}`,
      async () =>
        (await confirmed(`Go back to ${contents}?`, "Go back", "A new battle starts.")) &&
        run("undo-import", { number }),
    );
  return card(
    "Files",
    note(`A roster is a CSV spreadsheet of miniatures and their profiles in ${game}. Export one to see its columns.`),
    row(
      filePicker("Import a roster", ".csv,.tsv,.txt,text/csv", (file) => importFile("roster", file, { preview: true })),
      link("Export the roster", server.fileUrl("roster.csv")),
    ),
    undo &&
      row(
        button(
          undo,
          async () =>
            (await confirmed(`${undo}?`, "Undo the import")) && run("undo-roster-import", { id: last_import.id }),
        ),
      ),
    note("The kit is everything: miniatures, terrain, and which tag is what. Keep a copy, and your prints stay good."),
    row(
      filePicker("Import a kit", ".json,application/json", (file) => importFile("kit", file, { preview: true })),
      link("Export the kit", server.fileUrl("kit.json")),
    ),
    earlier.length > 0 && details("Kits from before an import", html("div", { class: "slot" }, earlier.map(swap))),
  );
}

/** @param {MiniaturesView} view */
function draw(view) {
  const { miniatures, edition, camera } = view;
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
    show(slot, [named, edition], () => drawSide(title, named, edition, ifNone));
  }
  show(files, [view.earlier_kits, view.last_import, view.game], () => drawFiles(view));
  show(
    caveat,
    view.battle_has_begun,
    () => view.battle_has_begun && note("Changes made here count from the next battle."),
  );
}

follow("table", () => server.view("miniatures"), draw);
