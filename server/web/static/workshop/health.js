// What is well and what is not.

import { byId, html, link, show } from "../dom.js";
import * as server from "../server.js";
import { keepUp } from "./errands.js";
import { verdict } from "./widgets.js";

const [summary, list] = [html("h1", { "aria-live": "polite" }, "Checking…"), html("div", { class: "findings" })];
byId("page").replaceChildren(summary, list);

const drawFinding = ({ title, reading, remedy, page }) => [
  html("h3", {}, title),
  verdict(!remedy, reading),
  remedy && html("p", {}, remedy),
  remedy && page && link("Put it right", page),
];

function draw({ findings }) {
  const count = findings.filter(({ remedy }) => remedy).length;
  show(summary, count, () => (count ? `${count} ${count > 1 ? "things" : "thing"} to look at` : "All is well"));
  const titles = findings.map(({ title }) => title);
  show(list, titles, () => titles.map(() => html("section")));
  findings.forEach((finding, index) => show(list.children[index], finding, () => drawFinding(finding)));
}

keepUp(() => server.view("health"), draw, 1500);
