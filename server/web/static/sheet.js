// The sheet that opens over a page.

import { byId, html, iconButton } from "./dom.js";

export const sheet = byId("sheet");

// For each sheet that another has been opened over, the function that brings it back.
const beneath = [];

export const closeSheet = () => (beneath.length > 0 ? beneath.pop()() : sheet.close());

sheet.addEventListener("close", () => sheet.open || beneath.splice(0));
sheet.addEventListener("cancel", (event) => {
  if (beneath.length === 0) return;
  event.preventDefault();
  closeSheet();
});

// Sets the open sheet aside, to come back when the next one is closed.
export function keepSheet() {
  const [parts, body] = [[...sheet.children], sheet.querySelector(".body")];
  const { scrollTop } = body;
  beneath.push(() => {
    sheet.replaceChildren(...parts.filter(({ id }) => id !== "tap-cover"));
    body.scrollTop = scrollTop;
  });
}

export function openSheet(title, body, footer) {
  const close = iconButton("Close", "x", closeSheet, { class: "plain" });
  const heading = html("div", { class: "row title" }, html("h2", { id: "sheet-title" }, title), close);
  const scrolled = html("div", { class: "body", tabindex: 0 }, body);
  sheet.replaceChildren(heading, scrolled, html("div", { class: "row footer" }, footer));
  if (!sheet.open) sheet.showModal();
}

export function grouped(items, draw, attributes) {
  const groups = [...new Set(items.map(({ group }) => group))];
  return groups.map((name) => [
    name && html("h3", {}, name),
    html("div", attributes, items.filter(({ group }) => group === name).map(draw)),
  ]);
}
