// The home page: carry on, a quick battle, the campaign and the latest battles.

import { byId, html, icon, link, sentence, show } from "../../dom.js";
import * as server from "../../server.js";
import { follow } from "../commands.js";
import { drawBattle, drawSketch, resume } from "../library/battles.js";
import { buttonRow, mainButton, note, onwardLink, paragraph, slots, timeText } from "../widgets.js";
import { drawGames } from "./games.js";

/** @import { HomeView, ListedCampaign } from "views" */

const [table, campaign, games, latest] = slots(4);
byId("page").append(html("div", { class: "leading" }, table, campaign), games, latest);

/** @type {HomeView} */
let shown = null;

const drawFeature = (picture, label, title, ...children) =>
  html(
    "section",
    { class: "feature" },
    picture,
    html("div", {}, html("p", { class: "label" }, label), html("h1", {}, title), children),
  );

/** @param {HomeView} view */
function drawTable({ on_the_table: battle, is_started, has_miniatures, has_terrain }) {
  const { id, name, game, round, outcome, saved, is_over } = battle;
  if (is_started)
    return drawFeature(
      drawSketch(battle),
      is_over ? "Your last battle" : "On the table",
      name,
      html("p", { class: "lead" }, is_over ? outcome : round ? `Round ${round}` : "Setting up"),
      note(game, html("br"), `Last played ${timeText(saved)}`),
      is_over
        ? buttonRow(link("See the result", "/battle", { class: "main" }), link("Watch", `/replay/${id}`))
        : buttonRow(mainButton("Carry on", () => resume(battle))),
    );
  if (has_miniatures && has_terrain)
    return drawFeature(
      drawSketch(battle),
      game,
      "The table is ready",
      paragraph("Play with the miniatures as they stand, or roll a quick battle below."),
      buttonRow(link("To the table", "/battle", { class: "main" })),
    );
  return drawFeature(
    null,
    "First steps",
    "Get ready to play",
    !has_miniatures && onwardLink("users", "Add your miniatures", "Give each its name and profile", "/miniatures"),
    !has_terrain && onwardLink("mountain", "Add your terrain", "Trace it, or draw it", "/terrain"),
    note("Or start now: a quick battle rolls its own forces."),
  );
}

/** @param {ListedCampaign | null} playing */
function drawCampaign(playing) {
  const words = playing
    ? [
        html("p", { class: "lead" }, playing.turn ? `Turn ${playing.turn}` : "Not yet begun"),
        note(playing.game, html("br"), sentence(playing.summary)),
        buttonRow(link("Open the campaign", `/campaign#${playing.id}`)),
      ]
    : [
        html("p", { class: "hint" }, "Take a crew or an army from battle to battle. The records are kept for you."),
        buttonRow(link("Start a campaign", "/campaign")),
      ];
  return html(
    "section",
    { class: "feature" },
    html(
      "div",
      {},
      html("p", { class: "label" }, icon("map"), "Campaign"),
      html("h2", {}, playing?.name ?? "Play a whole story"),
      words,
    ),
  );
}

const drawLatest = (battles) => [
  html("div", { class: "row title" }, html("h2", {}, "Latest battles"), html("a", { href: "/library" }, "All battles")),
  html(
    "div",
    { class: "battles" },
    battles.map((battle) => drawBattle(battle)),
  ),
];

/** @param {HomeView} view */
function draw(view) {
  shown = view;
  show(table, [view.on_the_table, view.is_started, view.has_miniatures, view.has_terrain], () => drawTable(view));
  show(campaign, view.campaign, () => drawCampaign(view.campaign));
  show(games, view.games, () => drawGames(() => shown));
  show(latest, view.latest, () => view.latest.length > 0 && drawLatest(view.latest));
}

follow("stored", () => server.view("home"), draw);
