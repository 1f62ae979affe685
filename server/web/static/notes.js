// A note, or a photo from the player's own eye level, for one moment of a battle.

import { button, filePicker, html, PHOTO_FILES, sentence } from "./dom.js";
import { closeSheet, openSheet } from "./sheet.js";
import { libraryCommand, uploadFile } from "./server.js";

export function openNote(battle, moment, onSaved = () => {}) {
  let file = null;
  const words = html("textarea", { rows: 4, "aria-label": "Note", placeholder: "What happened?" });
  const picked = html("p", { class: "quiet" }, "Your own photos stay out of exports, unless you ask for them.");
  const error = html("p", { class: "warning", role: "alert", hidden: "" });
  const bar = html("progress", { hidden: "" });
  const pick = (photo) => ([file, picked.textContent, error.hidden] = [photo, `With ${photo.name}`, true]);
  const keep = button("Keep", () => send(), { class: "main" });

  async function send() {
    [keep.disabled, bar.hidden] = [true, !file];
    try {
      const photo = file && (await uploadFile("photo", file, (share) => (bar.value = share)));
      await libraryCommand("annotate", { battle, moment, text: words.value.trim() || null, photo });
      closeSheet();
      onSaved();
    } catch ({ message }) {
      Object.assign(error, { hidden: false, textContent: sentence(message) });
    }
    [keep.disabled, bar.hidden] = [false, true];
  }

  openSheet("A note on this moment", [words, filePicker("Add a photo", PHOTO_FILES, pick), picked, bar], [error, keep]);
  words.focus();
}
