// The campaign's sheets. Whatever the turn lets you do to someone or something is on its tile, or a tap away.

import { drawOption } from "../../answers.js";
import { button, classes, html, show } from "../../dom.js";
import { openSheet } from "../../forms.js";
import { drawMap } from "./map.js";
import { note, portrait } from "../widgets.js";

export function drawSheets(slot, { id, panels, prompt, portraits }, on) {
  const optionsFor = (subject) => prompt.options.filter(({ figure }) => subject && figure === subject);
  const drawLinks = (links) =>
    links.map(({ label, form, subject }) => button(label, () => on.openForm(form, subject), { class: "aside" }));
  const drawOptions = (options) =>
    html(
      "div",
      { class: "row choices" },
      options.map((option) => drawOption(option, on)),
    );

  // With nothing to do but edit it, a tile goes straight to its form.
  function open({ subject, label, detail, form, scores }) {
    const options = optionsFor(subject).filter(({ rank }) => rank === "tap" || !scores);
    if (scores && options.length === 0) return on.openForm(form, subject);
    openSheet(
      label,
      [html("p", {}, detail), drawOptions(options)],
      form && button("Edit", () => on.openForm(form, subject)),
    );
  }

  const drawChip = (chip) => button(chip.label, () => open(chip), { class: classes("chip", chip.is_faded && "faded") });

  function drawTile(tile) {
    const { subject, label, detail, scores, badges, chips, links, miniature, form } = tile;
    const face = [
      portraits.of.includes(miniature) && portrait("figure", miniature, portraits.version),
      html(
        "span",
        {},
        html("b", {}, label),
        badges.map((badge) => html("span", { class: "badge" }, badge)),
      ),
    ];
    const score = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
    return html(
      "section",
      { "aria-label": label, class: classes(tile.is_faded && "faded") },
      form ? button(face, () => open(tile), { class: "face" }) : html("h2", {}, label),
      drawOptions(optionsFor(subject).filter(({ rank }) => rank !== "tap")),
      Object.keys(scores).length > 0 && html("dl", {}, Object.entries(scores).map(score)),
      chips.length + links.length > 0 && html("div", { class: "row chips" }, chips.map(drawChip), drawLinks(links)),
      detail && note(detail),
    );
  }

  show(slot, [id, panels, prompt.options, portraits], () =>
    panels.map(({ title, tiles, hexes, links }) => [
      title && html("h3", {}, title),
      hexes.length > 0 && drawMap(hexes, open),
      tiles.length > 0 && html("div", { class: "cards" }, tiles.map(drawTile)),
      links.length > 0 && html("div", { class: "row chips" }, drawLinks(links)),
    ]),
  );
}
