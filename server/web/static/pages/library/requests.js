// Sends the library's commands, and shows their progress. One that fails shows its error and returns nothing.

import { bullets } from "../../dom.js";
import { openSheet } from "../../forms.js";
import { askLibrary, outcomeOf, sendFile } from "../../server.js";
import { trying } from "../commands.js";

export const ask = (name, fields) => trying("Working…", () => askLibrary(name, fields));

export const runJob = (words, name, fieldsOf) =>
  trying(words, async (onProgress) => {
    const { job } = await askLibrary(name, await fieldsOf(onProgress));
    const { notes } = await outcomeOf(job, onProgress);
    openSheet(notes[0], bullets(notes.slice(1)));
  });

export const importFile = (kind, name, file) =>
  runJob(`Reading ${file.name}…`, name, async (onProgress) => ({
    ticket: await sendFile(kind, file, onProgress),
  }));
