// Sends the library's commands, and shows their progress. One that fails shows its error and returns null.

import { bullets } from "../../dom.js";
import { openSheet } from "../../sheet.js";
import { libraryCommand, outcomeOf } from "../../server.js";
import { tryWithProgress, upload } from "../commands.js";

export const ask = (name, fields) => tryWithProgress("Working…", () => libraryCommand(name, fields));

/** @param {"import" | "restore" | "restore-backup"} name */
async function runJob(name, fields, onProgress) {
  const { job } = await libraryCommand(name, fields);
  const { notes } = await outcomeOf(job, onProgress);
  openSheet(notes[0], bullets(notes.slice(1)));
}

export const restoreBackup = (number) =>
  tryWithProgress("Restoring…", (onProgress) => runJob("restore-backup", { number }, onProgress));

export const importFile = (kind, name, file) =>
  upload(kind, file, (ticket, onProgress) => runJob(name, { ticket }, onProgress));
