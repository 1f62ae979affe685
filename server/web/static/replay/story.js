// The column beside the replay: what happened in this step, the dice, and what the player noted.

import { drawDie } from "../dice.js";
import { bullets, button, byId, html, iconButton, sentence, show } from "../dom.js";
import { openSheet } from "../sheet.js";

/** @import { PlaybackStep, ReplayRoll, StepNote, StepPhoto } from "views" */

// Draws a step. `remove(kind, id)` is given where notes and photos can be deleted.
/** @param {PlaybackStep & { notes: StepNote[], snapshots: StepPhoto[] }} step */
export function drawStory(step, ending, remove) {
  const lines = step.lines.length > 0 ? step.lines : [step.heading];
  const isNew = show(byId("story"), [step.moment, ending], () => [
    html("h2", {}, lines[0]),
    step.dice.length > 0 && html("div", { class: "row rolls" }, step.dice.map(drawRoll)),
    lines.slice(1).map((line) => html("p", {}, line)),
    ending && html("h2", { class: "ending" }, `${ending}.`),
  ]);
  if (isNew) byId("details").scrollTop = 0;
  const deletable = (kind, id, shown) =>
    html(
      "div",
      { class: "row title" },
      shown,
      remove && iconButton(`Delete this ${kind}`, "trash-2", () => remove(kind, id), { class: "plain" }),
    );
  show(byId("notes"), [step.notes, step.snapshots.map(({ id, step }) => [id, step])], () => [
    step.notes.map(({ id, text }) => deletable("note", id, html("p", {}, text))),
    step.snapshots.map(({ id, src }) => deletable("photo", id, drawSnapshot(src))),
  ]);
  const { reasons } = step;
  show(byId("reasons"), reasons, () => reasons.length > 0 && [html("h3", {}, "Why"), bullets(reasons)]);
}

/** @param {ReplayRoll} roll */
function drawRoll({ key, name, sides, needs, dice }) {
  const faces = dice.map((face) => drawDie(face, { sides, needs }));
  const purpose = html("small", {}, sentence(key), needs !== null && ` on ${needs}+`);
  return html("div", { title: name }, html("span", {}, faces), purpose);
}

function drawSnapshot(src) {
  const picture = () => html("img", { class: "snapshot", src, alt: "The player's photo" });
  return button(picture(), () => openSheet("Photo", picture()), { class: "framed" });
}
