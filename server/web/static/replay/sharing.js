// Making a battle into a file to share.

import { button, byId, html, link, sentence, setBlocked } from "../dom.js";
import { drawControl } from "../controls.js";
import { openSheet } from "../sheet.js";
import { libraryCommand, outcomeOf } from "../server.js";

/** @import { Playback } from "views" */

const KINDS = {
  html: ["Web page", "This player in one file, which works offline"],
  mp4: ["Video", "MP4, for phones and video sites"],
  gif: ["GIF", "For a forum. It is far smaller with the table drawn"],
  zip: ["Battle report", "Markdown with a map for each round, zipped"],
  json: ["Replay file", "To import elsewhere, or to send with a bug report"],
};

/** @param {number} battle @param {Playback} playback */
export function openSharing(battle, playback) {
  const wanted = { battle, table_photos: true, own_photos: false };
  const status = html("div", { class: "export", role: "status" });
  const choice = (field, label, help) =>
    drawControl({ label, help, value: wanted[field] }, (value) => {
      wanted[field] = value;
      status.replaceChildren();
    });
  let job = null;
  const cancel = () => job && libraryCommand("cancel", { job }).catch(() => {});

  async function make(kind) {
    const bar = html("progress", { "aria-label": "Progress" });
    for (const part of [kinds, choices]) setBlocked(part, true);
    status.replaceChildren(html("p", {}, `${KINDS[kind][0]}…`), bar, button("Cancel", cancel));
    try {
      ({ job } = await libraryCommand("export", { ...wanted, kind }));
      const { file, bytes, warnings } = await outcomeOf(job, (share) => (bar.value = share));
      const size = `${Math.max(0.1, bytes / 1e6).toFixed(1)} MB`;
      const address = `/api/library/jobs/${job}/file`;
      status.replaceChildren(
        ...warnings.map((warning) => html("p", { class: "warning" }, warning)),
        link(`Save ${file} (${size})`, address, { class: "main", download: file }),
      );
    } catch ({ message }) {
      status.replaceChildren(html("p", { class: "warning" }, sentence(message)));
    }
    job = null;
    for (const part of [kinds, choices]) setBlocked(part, false);
  }

  const offer = ([kind, [label, help]]) => button([label, html("small", {}, help)], () => make(kind));
  const kinds = html("div", { class: "kinds" }, Object.entries(KINDS).map(offer));
  const choices = html("div", {}, [
    playback.photos.length > 0 && choice("table_photos", "The camera's photos", "Without them, the table is drawn"),
    playback.snapshots.length > 0 && choice("own_photos", "My own photos", "They may show the room"),
  ]);
  openSheet("Share this battle", [choices, kinds], status);
  byId("sheet").addEventListener("close", cancel, { once: true });
}
