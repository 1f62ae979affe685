// The campaign's sheets. Whatever the turn lets you do to someone or something is on its tile, or a tap away.

import { drawOption } from "../../answers.js";
import { button, classes, html, icon, show } from "../../dom.js";
import { openSheet } from "../../sheet.js";
import { drawCharacterPortraitButton } from "../../portraits.js";
import { drawMap } from "./map.js";
import { note, paragraph } from "../widgets.js";

/** @import { CampaignView, Chip, Link, Tile } from "views" */

/** @param {Element} slot @param {CampaignView} campaign */
export function drawSheets(slot, campaign, on) {
  const { id, panels, prompt, portraits, with_pictures, edition } = campaign;
  const optionsFor = (subject) => prompt.options.filter(({ figure }) => subject && figure === subject);
  /** @param {Link[]} links */
  const drawLinks = (links) =>
    links.map(({ label, form, subject }) =>
      button([icon(form === "terms" ? "settings" : "plus"), label], () => on.openForm(form, subject), {
        class: "aside with-icon",
      }),
    );
  const drawOptions = (options) =>
    html(
      "div",
      { class: "row choices" },
      options.map((option) => drawOption(option, on)),
    );

  // With nothing to do but edit it, a tile goes straight to its form.
  /** @param {Partial<Tile>} thing A tile, a chip or a hex. */
  function open({ subject, label, detail, form, scores }) {
    const options = optionsFor(subject).filter(({ rank }) => rank === "tap" || !scores);
    if (scores && options.length === 0) return on.openForm(form, subject);
    openSheet(
      label,
      [paragraph(detail), drawOptions(options)],
      form && button("Edit", () => on.openForm(form, subject)),
    );
  }

  /** @param {Chip} chip */
  const drawChip = (chip) => button(chip.label, () => open(chip), { class: classes("chip", chip.is_faded && "faded") });

  /** @param {Tile} tile */
  function drawTile(tile) {
    const { subject, label, detail, scores, badges, chips, links, form } = tile;
    const face = [
      html(
        "span",
        {},
        html("b", {}, label),
        badges.map((badge) => html("span", { class: "badge" }, badge)),
      ),
      icon("chevron-right"),
    ];
    const score = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
    return html(
      "section",
      { "aria-label": label, class: classes(tile.is_faded && "faded") },
      html(
        "div",
        { class: "identity" },
        tile.takes_a_portrait && drawCharacterPortraitButton(tile, campaign),
        form ? button(face, () => open(tile), { class: "face" }) : html("h2", {}, label),
      ),
      drawOptions(optionsFor(subject).filter(({ rank }) => rank !== "tap")),
      Object.keys(scores).length > 0 && html("dl", {}, Object.entries(scores).map(score)),
      chips.length + links.length > 0 && html("div", { class: "row chips" }, chips.map(drawChip), drawLinks(links)),
      detail && note(detail),
    );
  }

  show(slot, [id, panels, prompt.options, portraits, with_pictures, edition], () =>
    panels.map(({ title, tiles, hexes, links }) => [
      title && html("h3", {}, title),
      hexes.length > 0 && drawMap(hexes, open),
      tiles.length > 0 && html("div", { class: "cards" }, tiles.map(drawTile)),
      links.length > 0 && html("div", { class: "row chips" }, drawLinks(links)),
    ]),
  );
}
