// The library's bin, photo budget and backups.

import { confirmed } from "../../confirmation.js";
import { button, filePicker, html, link } from "../../dom.js";
import { drawField } from "../../controls.js";
import { buttonRow, dayText, note, paragraph, timeText, titleRow } from "../widgets.js";
import { ask, importFile, restoreBackup } from "./requests.js";

/** @import { LibraryOverview } from "views" */

const REPLACES =
  "This replaces your battles, campaigns, collection and set-up. What you have now is kept as an automatic backup.";

const entry = (words, ...buttons) => titleRow(html("span", { class: "wide" }, words), buttons);

/** @param {LibraryOverview} overview */
export function drawBin({ bin, bin_size }) {
  if (bin.length === 0) return null;
  const deletable = bin.filter(({ campaign }) => campaign === null).length;
  const question =
    deletable === bin.length ? "Delete these for good?" : "Delete these for good? Those of a campaign are kept.";
  return [
    bin.map(({ id, name, played, campaign }) =>
      entry(
        `${name} · ${dayText(played)}${campaign === null ? "" : ` · kept for the campaign “${campaign}”`}`,
        button("Bring back", () => ask("undelete", { battle: id })),
      ),
    ),
    note(`The last ${bin_size} are kept. A campaign's battles are kept until it is deleted for good.`),
    deletable > 0 &&
      buttonRow(
        button("Empty the bin", async () => (await confirmed(question, "Delete for good")) && ask("empty-bin")),
      ),
  ];
}

/** @param {LibraryOverview} overview */
export function drawStorage({ photos_mb, budget_mb, free_gb, backups }) {
  const change = async ({ target }) => {
    const isSure = () =>
      target.valueAsNumber >= photos_mb ||
      confirmed("Keep fewer photos?", "Delete the oldest", "The oldest photos of the table will go.");
    if (target.valueAsNumber >= 0 && (await isSure())) ask("set-budget", { photos_mb: target.value });
    else target.value = budget_mb;
  };
  const mayRestore = () => confirmed("Restore this backup?", "Restore it", REPLACES);
  const goBack = async (number) => (await mayRestore()) && restoreBackup(number);
  const remove = async (number) =>
    (await confirmed(
      `Delete backup ${number} for good?`,
      "Delete the backup",
      "It may be the only copy of what the restore replaced.",
    )) && ask("delete-backup", { number });
  return [
    paragraph(
      "A backup holds every battle, campaign and photo, your collection and the set-up. Keep one on another device.",
    ),
    buttonRow(
      link("Download a backup", "/api/library/backup.zip", { download: "" }),
      filePicker(
        "Restore a backup",
        ".zip,application/zip",
        async (file) => (await mayRestore()) && importFile("backup", "restore", file),
      ),
    ),
    drawField(
      "Room for photos (MB)",
      `${photos_mb} MB used, and ${free_gb} GB free on the disk. When it is full, the oldest photos of the table go.`,
      html("input", { type: "number", inputmode: "numeric", min: 0, step: 100, value: budget_mb, change }),
    ),
    backups.length > 0 && html("h3", {}, "Automatic backups"),
    backups.map(({ number, made, before_restore }) =>
      entry(
        `Backup ${number} · ${timeText(made)}${before_restore ? " · from before a restore" : ""}`,
        before_restore && button("Delete", () => remove(number)),
        button("Go back to this", () => goBack(number)),
      ),
    ),
  ];
}
