// What takes the prompt's place while the battle is paused, and while the table is checked afterwards.

import { button, html } from "../dom.js";

/** @import { BattleView } from "views" */

const CAUSES = {
  tap: "Paused",
  darkness: "Paused when the lights went out",
  inactivity: "Paused while you were away",
  return: "Paused",
};

/** @param {BattleView} live */
export function drawPause({ pause, chores, camera }, on) {
  const act = (name) => () => on.act(name);
  if (!pause.is_checking)
    return [
      html("h2", {}, CAUSES[pause.cause]),
      html("p", {}, "Nothing is being recorded. It is safe to switch off, or to pack the table away."),
      button("Resume", act("wake"), { class: "main" }),
    ];
  const isLooking = camera?.is_live && !camera.frame;
  const hasShifted = chores.some(({ buttons }) => buttons.some(({ label }) => label === "Leave it"));
  const matches = camera?.is_live ? "Everything is where it was" : "Ready when you are";
  return [
    html("h2", {}, isLooking ? "Looking for the table…" : chores.length > 0 ? "Set the table as shown" : matches),
    chores.length > 0 && html("p", { class: "quiet" }, "What you move now is not recorded."),
    hasShifted && button("Leave everything where it is now", act("accept")),
    button("Carry on", act("carry-on"), { class: "main" }),
  ];
}
