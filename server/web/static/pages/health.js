// The Health page: each check, with its remedy.

import { byId, html, link, show } from "../dom.js";
import { drawShutDown } from "../power.js";
import * as server from "../server.js";
import { follow } from "./commands.js";
import { paragraph, timeText, verdict } from "./widgets.js";

/** @import { Finding, HealthView } from "views" */

const HOUR_MS = 3600 * 1000;
const [summary, list] = [html("h1", { "aria-live": "polite" }, "Checking…"), html("div", { class: "findings" })];
byId("page").replaceChildren(summary, list, html("div", {}, drawShutDown()));

/** @param {Finding} finding */
const drawFinding = ({ title, reading, remedy, page }) => [
  html("h3", {}, title),
  verdict(!remedy, reading),
  remedy && paragraph(remedy),
  remedy && page && link("Put it right", page),
];

function checkClock(seconds) {
  if (Math.abs(Date.now() - 1000 * seconds) < HOUR_MS) return [];
  const reading = `It says ${timeText(seconds)}`;
  const remedy =
    "Play is not affected, but battles will be dated by it. It sets itself when it next reaches the internet.";
  return [{ title: "The server's clock", reading, remedy }];
}

/** @param {HealthView} view */
function draw(view) {
  const findings = [...view.findings, ...checkClock(view.now)];
  const count = findings.filter(({ remedy }) => remedy).length;
  show(summary, count, () => (count ? `${count} ${count > 1 ? "things" : "thing"} to look at` : "All is well"));
  const titles = findings.map(({ title }) => title);
  show(list, titles, () => titles.map(() => html("section")));
  findings.forEach((finding, index) => show(list.children[index], finding, () => drawFinding(finding)));
}

follow("health", () => server.view("health"), draw);
