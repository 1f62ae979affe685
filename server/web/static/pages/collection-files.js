// Imports and exports the collection's roster and kit.

import { confirmed } from "../confirmation.js";
import { bullets, button, filePicker, html, link } from "../dom.js";
import { closeSheet, openSheet } from "../sheet.js";
import { fileUrl } from "../server.js";
import { importSetupFile, run } from "./commands.js";
import { card, details, mainButton, note, paragraph, row, verdict } from "./widgets.js";

/** @import { MiniaturesView } from "views" */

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
export function drawFiles({ earlier_kits: earlier, last_import, game }) {
  const undo = last_import && `Undo the import of ${last_import.file}`;
  const swap = (contents, number) =>
    button(
      `Go back to ${contents}`,
      async () =>
        (await confirmed(`Go back to ${contents}?`, "Go back", "A new battle starts.")) &&
        run("undo-import", { number }),
    );
  const roster = card(
    "Roster",
    note(`A CSV spreadsheet of your miniatures and their profiles in ${game}. Export one to see its columns.`),
    row(
      filePicker("Import a roster", ".csv,.tsv,.txt,text/csv", (file) => importFile("roster", file, { preview: true })),
      link("Export the roster", fileUrl("roster.csv")),
    ),
    undo &&
      button(
        undo,
        async () =>
          (await confirmed(`${undo}?`, "Undo the import")) && run("undo-roster-import", { id: last_import.id }),
      ),
  );
  const kit = card(
    "Kit",
    note("Your miniatures, terrain, and which tag is what. Keep a copy, and your prints stay good."),
    row(
      filePicker("Import a kit", ".json,application/json", (file) => importFile("kit", file, { preview: true })),
      link("Export the kit", fileUrl("kit.json")),
    ),
    earlier.length > 0 && details("Kits from before an import", html("div", { class: "slot" }, earlier.map(swap))),
  );
  return [html("h2", {}, "Files"), html("div", { class: "files" }, roster, kit)];
}
