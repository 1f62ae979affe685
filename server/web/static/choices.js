// A form's choices, which may come under headings and have cards that show their profiles.

import { button, html, patch, sentence } from "./dom.js";

/** @import { Control, StatLine } from "views" */

const HEADING_SEPARATOR = " › ";

export const headingOf = (choice) => (choice.includes(HEADING_SEPARATOR) ? choice.split(HEADING_SEPARATOR)[0] : "");

export const itemOf = (choice) =>
  choice.slice(headingOf(choice) ? headingOf(choice).length + HEADING_SEPARATOR.length : 0);

// Draws a choice's name, with the price in brackets at its end set apart.
export function drawChoiceName(choice) {
  const [, name, price] = itemOf(choice).match(/^(.*?)(?: \(([+-]?\d+)\))?$/s);
  const points = price && html("small", {}, `${price} ${Math.abs(Number(price)) === 1 ? "point" : "points"}`);
  return html("span", { class: "choice-name" }, html("b", {}, name), " ", points);
}

/** @param {StatLine[]} lines */
export const drawStatLines = (lines = []) =>
  lines.map(({ name, scores, weapons, rules }) =>
    html(
      "div",
      { class: "stat-line" },
      name && html("h3", {}, name),
      Object.keys(scores).length > 0 && html("dl", {}, Object.entries(scores).map(drawScore)),
      weapons.map((weapon) => html("p", {}, weapon)),
      rules.map((rule) => html("p", { class: "quiet" }, rule)),
    ),
  );

const drawScore = ([name, score]) => html("div", {}, html("dt", {}, name), html("dd", {}, score));

// Folds a long profile under the names of its figures, so that several cards can be seen at once.
/** @param {StatLine[]} lines */
function drawProfile(lines) {
  if (lines.length < 2) return drawStatLines(lines);
  const figures = sentence(lines.map(({ name }) => name).join(", "));
  return html("details", {}, html("summary", {}, figures), drawStatLines(lines));
}

// Draws the cards of a control's choices, a heading at a time, starting at that of the choice `near`.
/** @param {Partial<Control>} control */
export function drawCatalogue({ choices, cards }, verb, near, pick) {
  const headings = [...new Set(choices.map(headingOf))];
  const catalogue = html("div", { class: "catalogue" });
  const card = (choice) =>
    html(
      "section",
      {},
      html(
        "div",
        { class: "row title" },
        drawChoiceName(choice),
        button(verb, () => pick(choice), { "aria-label": `${verb} ${itemOf(choice)}` }),
      ),
      drawProfile(cards[choice]?.stat_lines ?? []),
    );
  const draw = (shown) => {
    const tab = (heading) => button(heading || "Usual", () => draw(heading), { "aria-pressed": heading === shown });
    patch(catalogue, [
      headings.length > 1 && html("div", { class: "row" }, headings.map(tab)),
      choices.filter((choice) => headingOf(choice) === shown).map(card),
    ]);
  };
  draw(headingOf(near ?? choices[0]));
  return catalogue;
}
