// Starting a battle of any game from the home page.

import { confirmed } from "../../confirmation.js";
import { button, html, icon } from "../../dom.js";
import { act } from "../../server.js";
import { tryWithProgress } from "../commands.js";

/** @import { HomeView } from "views" */

/** @param {HomeView} view @param {"new-battle" | "quick-battle"} command */
async function startBattle({ version, on_the_table, is_started }, command, rules) {
  const isSure = () =>
    confirmed(
      "Put this battle aside?",
      "Start a new battle",
      `“${on_the_table.name}” is not finished. It waits in the library, where you can resume it at any time.`,
    );
  if (is_started && !on_the_table.is_over && !(await isSure())) return;
  if (await tryWithProgress("Setting up the battle…", () => act(command, { version, rules })))
    location.assign("/battle");
}

/** @param {() => HomeView} latestView */
export function drawGames(latestView) {
  const setUp = (rules) => {
    const view = latestView();
    // The battle on the table may be half set up already.
    if (rules === view.rules && !view.is_started) location.assign("/battle");
    else startBattle(view, "new-battle", rules);
  };
  const drawGame = ([rules, title]) =>
    html(
      "section",
      { class: "game", "aria-label": title },
      html("h3", {}, title),
      button([icon("dices"), "Quick battle"], () => startBattle(latestView(), "quick-battle", rules), {
        class: "with-icon quick",
      }),
      button("Choose the forces", () => setUp(rules), { class: "plain" }),
    );
  return [
    html("h2", {}, "A new battle"),
    html("div", { class: "games" }, Object.entries(latestView().games).map(drawGame)),
  ];
}
