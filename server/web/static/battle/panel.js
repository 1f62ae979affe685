// The column beside the table: where the battle stands, what has just happened, and what is wanted next.

import { drawCard } from "./card.js";
import { bullets, button, byId, classes, html, icon, isSpectator, link, setBlocked, show } from "../dom.js";
import { drawFigurePicture } from "../portraits.js";
import { drawEnding, isOver } from "./ending.js";
import { showNews } from "./news.js";
import { drawPause } from "./pause.js";
import { labelOf } from "../plan.js";
import { drawPrompt } from "./prompt.js";

/** @import { BattleView, Chore, DrawnOverlay, FigureInspection } from "views" */

/** @typedef {{ live: BattleView, inspection: FigureInspection, overlay: DrawnOverlay, [more: string]: any }} Page */

const SETTLING_MS = 400;
const TOOLS = {
  ruler: ["Ruler", "ruler"],
  "what-if": ["What if", "route"],
  threats: ["Threats", "radar"],
  preview: ["Preview", "eye"],
};

/** @param {Page} page */
export function drawPanel(page, on) {
  const { live, inspection, target, tool, look } = page;
  const { table, standing, prompt, pause } = live;

  show(byId("phase"), [standing.round, standing.phase], () =>
    standing.round > 0 ? [`Round ${standing.round} `, html("span", {}, standing.phase)] : standing.phase,
  );
  const words = standing.notes.join(" · ") || live.camera?.label || "No camera";
  byId("standing").textContent = isSpectator ? ["Watching", ...standing.notes].join(" · ") : words;
  byId("undo").disabled = live.undo === null || Boolean(pause);
  byId("redo").disabled = live.redo === null || Boolean(pause);
  byId("pause").disabled = Boolean(pause && !pause.is_checking);
  byId("thinking").hidden = !page.isThinking || live.prompt.key === "thinking";
  byId("prompt").setAttribute("aria-busy", page.isThinking || live.prompt.key === "thinking");
  byId("news").hidden = Boolean(pause);
  show(byId("ending"), [isOver(live), standing.result, live.battle, page.playback?.summary, live.portraits], () =>
    isOver(live) ? drawEnding(live, page.playback) : null,
  );

  const actor = table.figures.find(({ id }) => id === prompt.figure);
  byId("prompt").className = classes(
    !pause && actor?.side,
    !pause && live.drawings.some(({ roles }) => roles.includes("arrived")) && "arrived",
  );
  const isNew = show(
    byId("prompt"),
    pause ? [pause, live.chores, live.camera?.frame > 0] : [prompt, live.portraits[actor?.id]],
    () => (pause ? drawPause(live, on) : drawPrompt(live, on)),
  );
  if (isNew) ignoreEarlyTaps(byId("prompt").querySelector(".main"));
  const isAnother = show(byId("overlay"), [tool, page.overlay?.lines, page.mover?.id], () => drawOverlay(page));

  const { figures } = live.display_list;
  const figure = figures.find(({ id }) => id === inspection?.figure);
  const status = figure && !pause && !isSpectator && live.figures[figure.id];
  show(byId("figure"), [inspection, figure?.notes, status, target, live.portraits], () =>
    figure
      ? drawCard({ figure, figures, inspection, status, target, look, picture: drawFigurePicture(figure.id, live) }, on)
      : null,
  );
  if ((isNew && !figure) || isAnother) byId("details").scrollTop = 0;

  show(byId("chores"), [live.chores, live.offers, live.spares.length, !pause, live.portraits], () =>
    drawChores(live, on),
  );
  show(
    byId("notice"),
    [live.notice],
    () => live.notice && [html("p", { class: "warning" }, live.notice), link("Open the library", "/library")],
  );
  const isPreparing = !pause && !isSpectator && standing.is_setting_up && standing.round === 0;
  show(byId("preparing"), isPreparing, () => isPreparing && drawPreparing());
  const reasons = pause ? [`Next: ${prompt.text}`, ...[...pause.recap].reverse()] : prompt.reasons;
  show(
    byId("reasons"),
    [reasons],
    () =>
      reasons.length > 0 && [
        html("h3", {}, pause ? "Where you left off, newest first" : actor ? "Why" : "Notes"),
        bullets(reasons),
      ],
  );
  const secrets = live.seat?.secrets;
  show(
    byId("secrets"),
    [secrets?.lines],
    () =>
      secrets && [
        html("h3", {}, secrets.title),
        bullets(secrets.lines.length > 0 ? secrets.lines : ["Nothing is hidden yet."]),
      ],
  );
  show(byId("tools"), [tool, standing.may_measure], () =>
    Object.entries(standing.may_measure ? TOOLS : {}).map(([name, [label, picture]]) =>
      button([icon(picture), label], () => on.pickTool(name), {
        class: "plain with-icon",
        "aria-pressed": name === tool,
      }),
    ),
  );
  showNews(live);
}

// Disables a new main button for a moment.
// The camera or another tablet may change the prompt while a finger is on its way to the last one's button.
function ignoreEarlyTaps(main) {
  if (!main) return;
  setBlocked(main, true);
  setTimeout(() => setBlocked(main, false), SETTLING_MS);
}

function drawPreparing() {
  const pages = { "/miniatures": "Miniatures", "/terrain": "Terrain", "/layout": "Lay out my table" };
  const links = Object.entries(pages).map(([href, label]) => link(label, href));
  return [html("h3", {}, "Before you start"), html("div", { class: "row" }, links)];
}

/** @param {Page} page */
function drawOverlay(page) {
  const { tool, overlay, mover } = page;
  if (overlay) return [html("h2", {}, overlay.title), bullets(overlay.lines)];
  const tip = {
    ruler: "Drag across the table to measure. At a figure, the ruler starts from the edge of its base.",
    "what-if": mover ? `Tap a place for ${labelOf(mover)}, or tap another figure.` : "Tap a figure, then a place.",
    threats: "Working it out…",
    preview: "Working it out…",
  }[tool];
  return tip && html("p", { class: "hint" }, tip);
}

/** @param {BattleView} live */
function drawChores(live, on) {
  const isInPlay = (figure) => live.table.figures.some(({ id }) => id === figure);
  /** @param {Chore} chore */
  const chore = ({ text, figure, buttons, is_a_question }) =>
    html(
      "div",
      { class: classes("chore", is_a_question ? "question" : isInPlay(figure) && "placing") },
      figure && !is_a_question && drawFigurePicture(figure, live, { withTab: true }),
      html("p", {}, text),
      buttons.map(({ label, action, fields, page }) =>
        page ? link(label, page) : button(label, () => on.act(action, fields)),
      ),
    );
  const needsHands = live.chores.some(({ is_a_question }) => !is_a_question);
  return [
    live.chores.map(chore),
    needsHands && live.camera?.simulated && button("Do that for me", () => on.act("handle"), { class: "hand" }),
    !live.pause && live.offers.map(({ key, label }) => button(label, () => on.act("offer", { key }))),
  ];
}
