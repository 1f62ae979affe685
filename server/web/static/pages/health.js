// The Health page: each check, with its remedy.

import { byId, html, link, patch, show } from "../dom.js";
import { drawShutDown } from "../power.js";
import * as server from "../server.js";
import { follow } from "./commands.js";
import { drawRecording } from "./recording.js";
import { buttonRow, card, pageHeading, paragraph, slots, timeText, verdict } from "./widgets.js";

/** @import { Finding, HealthView, MagnifiedTag, UnreadTags } from "views" */

const HOUR_MS = 3600 * 1000;
const [summary, list] = [html("span", { "aria-live": "polite" }, "Checking…"), html("div", { class: "findings" })];
const [unread, recording] = slots(2);
byId("page").replaceChildren(
  pageHeading(summary, "These checks follow the camera and the computer as they run.", drawShutDown()),
  unread,
  list,
  recording,
);

/** @param {Finding} finding */
const drawFinding = ({ title, reading, remedy, page }) => [
  html("h2", {}, title),
  verdict(!remedy, reading),
  remedy && paragraph(remedy),
  remedy && page && buttonRow(link("Put it right", page)),
];

/** @param {MagnifiedTag} tag @param {number} v */
function drawTag({ label, square }, v) {
  const [x, y, side] = square ?? [];
  const picture = square && html("img", { alt: "", src: server.fileUrl("tag.jpg", { x, y, side, v }) });
  return html("figure", {}, picture, html("figcaption", {}, label));
}

/** @param {UnreadTags} group @param {number} now */
const drawUnread = ({ cause, remedy, tags }, now) =>
  card(
    cause ? "Tags that cannot be read" : "Tags that are out of sight",
    cause && verdict(false, `The cause is ${cause}.`),
    paragraph(remedy),
    html(
      "div",
      { class: "magnified" },
      tags.map((tag) => drawTag(tag, now)),
    ),
  );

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
  const count = findings.filter(({ remedy }) => remedy).length + view.unread.filter(({ cause }) => cause).length;
  show(summary, count, () => (count ? `${count} ${count > 1 ? "things" : "thing"} to look at` : "All is well"));
  patch(
    unread,
    view.unread.map((group) => drawUnread(group, view.now)),
  );
  show(recording, view.can_record, () => view.can_record && drawRecording());
  const titles = findings.map(({ title }) => title);
  show(list, titles, () => titles.map(() => html("section")));
  findings.forEach((finding, index) => show(list.children[index], finding, () => drawFinding(finding)));
}

follow("health", () => server.view("health"), draw);
