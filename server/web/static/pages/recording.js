// Saving a recording for a report of a fault. The player sees what it holds before it can be downloaded.

import { button, html, link } from "../dom.js";
import { openSheet } from "../sheet.js";
import { fileUrl } from "../server.js";
import { run } from "./commands.js";
import { buttonRow, card, note, paragraph } from "./widgets.js";

const LOST =
  "The table is not found, so the picture cannot be cropped to it. The whole picture shows more of what is wrong, and may show your room.";

async function save(whole) {
  const saved = await run("save-recording", { whole }, "Saving the recording…");
  if (!saved) return;
  const { id, megabytes, contents, is_table_lost } = saved;
  const body = [
    html("img", { class: "last-frame", alt: "The last picture in it", src: fileUrl("recording.jpg", { id }) }),
    is_table_lost && !whole && paragraph(LOST),
    html(
      "ul",
      {},
      contents.map((line) => html("li", {}, line)),
    ),
  ];
  openSheet("What the recording holds", body, [
    is_table_lost && button(whole ? "Leave out the room" : "Use the whole picture", () => save(!whole)),
    link(`Download (${megabytes} MB)`, fileUrl("tablesight-recording.zip", { id }), { class: "main", download: "" }),
  ]);
}

export const drawRecording = () =>
  card(
    "Report a fault",
    note("Just after the camera gets something wrong, save its last few moves. Nothing is sent anywhere."),
    buttonRow(button("Save a recording", () => save(false))),
  );
