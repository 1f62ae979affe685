// What has just happened: dice as dice, and hits, casualties and morale large.

import { drawDie, neededWords } from "../dice.js";
import { button, byId, classes, html, icon, show } from "../dom.js";
import { openSheet } from "../sheet.js";
import { drawFigurePicture } from "../portraits.js";

/** @import { BattleView, NewsItem, Throw } from "views" */

const ICONS = { miss: "circle-slash", hit: "crosshair", morale: "flag", casualty: "skull" };
const IMPORTANCE = { line: 0, effect: 1, roll: 1, miss: 2, hit: 2, morale: 3, casualty: 4 };
const MANY_DICE = 6;

const news = byId("news");
const neighbours = new ResizeObserver(fit);
for (const each of document.querySelectorAll("aside, #prompt, #look, #chores, #ending")) neighbours.observe(each);

/** @param {BattleView} live */
export function showNews(live) {
  const items = () => live.news.map((item) => drawItem(item, live));
  const showAll = () => openSheet("What just happened", html("div", { class: "news" }, items()));
  const build = () => live.news.length > 0 && [items(), button("Show all", showAll, { class: "plain show-all" })];
  if (show(news, [live.news, live.portraits], build)) fit();
}

/** @param {NewsItem} item @param {BattleView} live */
function drawItem({ kind, headline, target, text, side, figures, throws }, live) {
  const attributes = { class: classes("item", kind, side), "data-importance": IMPORTANCE[kind] };
  const [large, small] = headline || !ICONS[kind] ? [headline, text] : [text, ""];
  return html(
    "div",
    attributes,
    large &&
      html(
        "div",
        { class: classes("outcome", !headline && "sentence") },
        icon(ICONS[kind]),
        html("b", {}, large, target && html("small", {}, ` ${target}`)),
        figures.length > 0 && drawFigurePicture(figures[0], live),
      ),
    throws.map(drawThrow),
    small && html("p", {}, `${small} `),
  );
}

/** @param {Throw} thrown */
function drawThrow({ purpose, dice, sides, needs, side }) {
  return html(
    "div",
    { class: classes("throw", side, dice.length > MANY_DICE && "many") },
    html("span", {}, purpose, needs !== null && html("b", {}, neededWords(needs))),
    dice.map((die) => drawDie(die, { sides, needs })),
  );
}

// Shows as many items as fit: the most important first, and of those the newest.
function fit() {
  const items = [...news.querySelectorAll(".item")];
  const overflows = () => news.scrollHeight > news.clientHeight + 1;
  news.classList.remove("short", "shortest");
  for (const item of items) item.classList.remove("left-out");
  if (!overflows()) return;
  news.classList.add("short");
  const worth = (item) => Number(item.dataset.importance) + (item === items.at(-1) ? 1.5 : 0);
  const [, ...others] = [...items].sort((one, other) => worth(one) - worth(other)).reverse();
  for (const item of others) item.classList.add("left-out");
  for (const item of others) {
    item.classList.remove("left-out");
    item.classList.toggle("left-out", overflows());
  }
  news.classList.toggle("shortest", overflows());
}
