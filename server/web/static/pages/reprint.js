// Prints one strip, terrain tag or anchor again, with the code and the size that it had.

import { html, icon } from "../dom.js";
import { grouped, openSheet } from "../sheet.js";
import { fileUrl, view } from "../server.js";
import { showError } from "./commands.js";
import { note } from "./widgets.js";

export const tagUrl = (code, paper) => fileUrl("tablesight-tags.pdf", { paper, tags: code });

export async function openReprintSheet() {
  const kit = await view("tags").catch(showError);
  if (!kit) return;
  const drawTag = ({ code, name, size_mm }) =>
    html(
      "a",
      { class: "button onward", href: tagUrl(code, kit.paper), target: "_blank" },
      html("b", {}, `${code}`),
      html("span", {}, name, html("small", {}, `${size_mm} mm tag`)),
      icon("printer"),
    );
  openSheet("Reprint one tag", [
    note("Tap the one that is lost or worn, and print it at 100%. It works at once, so throw away the old one."),
    grouped(kit.tags, drawTag, { class: "tag-list" }),
  ]);
}
