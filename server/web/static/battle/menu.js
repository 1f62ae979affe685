// The battle's menu.

import { mute } from "./announcer.js";
import { confirmed } from "../confirmation.js";
import { drawDisplayControls } from "../display.js";
import { button, html, isSpectator, link } from "../dom.js";
import { drawControl } from "../controls.js";
import { closeSheet, openSheet } from "../sheet.js";
import { labelOf } from "../plan.js";
import { drawShutDown } from "../power.js";
import { canSpeak, isReadingAloud, setReadingAloud } from "./voice.js";

/** @import { BattleView } from "views" */

const THIS_BATTLE = "This battle";
const OTHER_GAMES = "Play another game";
const SPARES = "Spare miniatures on the table";

/** @param {BattleView} live */
export function openMenu(live, on) {
  const act = (name, fields) => () => on.act(name, fields);
  const casualties = live.removed.filter(({ stowed }) => !stowed);
  const entries = [
    ...live.links.map(({ form, subject, ...link }) => ({ ...link, pick: () => on.openForm(form, subject) })),
    { group: THIS_BATTLE, label: "New battle", pick: () => on.openForm("new-battle") },
    ...(live.seat ? [seatEntry(live.seat, on)] : []),
    ...(live.camera?.is_live === false
      ? [{ group: THIS_BATTLE, label: "Use another photo", pick: () => location.assign("/setup#table") }]
      : []),
    ...Object.entries(live.other_games).map(([rules, label]) => ({
      group: OTHER_GAMES,
      label,
      pick: act("change-game", { rules }),
    })),
    ...casualties.map((figure) => ({
      group: "Put a figure back",
      label: `Put ${labelOf(figure)} back`,
      pick: act("put-back", { figure: figure.id }),
    })),
    ...live.spares.map(({ id, tab }) => ({
      group: SPARES,
      label: `Add tab ${tab} to the battle`,
      pick: act("enlist", { miniature: id }),
    })),
  ];
  const voice = { label: "Read the battle aloud", value: isReadingAloud() };
  openSheet(live.game, [
    !isSpectator && drawGroups(entries, live),
    html("h3", {}, "This tablet"),
    html("div", {}, drawDisplayControls(), canSpeak && drawControl(voice, readAloud)),
    html("p", { class: "quiet" }, live.camera?.label ?? "No camera", ". ", live.camera?.accuracy),
    drawShutDown(),
  ]);
}

function readAloud(isOn) {
  if (isOn) mute(false);
  setReadingAloud(isOn);
}

// Shows the groups that matter now, and folds away the rest.
/** @param {BattleView} live */
function drawGroups(entries, live) {
  const { standing, battle } = live;
  const isUnderWay = standing.round > 0 && !standing.result;
  const inView = isUnderWay ? [THIS_BATTLE] : [THIS_BATTLE, OTHER_GAMES];
  const folded = [...new Set(entries.map(({ group }) => group))].filter((name) => !inView.includes(name));
  const buttonsOf = (name) => entries.filter(({ group }) => group === name).map(drawEntry);
  const grid = (...buttons) => html("div", { class: "entries" }, buttons);
  const open = (name) => [
    html("h3", {}, name),
    grid(buttonsOf(name), name === THIS_BATTLE && link("Replay", `/replay/${battle}`)),
  ];
  const folder = (name) => {
    const buttons = buttonsOf(name);
    const count = html("span", { class: "quiet" }, `${buttons.length}`);
    return html("details", {}, html("summary", {}, name, count), grid(buttons));
  };
  return [inView.map(open), html("div", { class: "folders" }, folded.map(folder))];
}

const drawEntry = ({ label, pick }) =>
  button(label, () => {
    closeSheet();
    pick();
  });

/** @param {BattleView["seat"]} seat */
function seatEntry({ is_taken, secrets }, on) {
  if (secrets) return { group: THIS_BATTLE, label: "Leave the Game Master's seat", pick: () => on.seat("leave") };
  const isSure = () =>
    !is_taken ||
    confirmed("Take over as Game Master?", "Take the seat", "Another tablet has it. Everyone will be told.");
  return { group: THIS_BATTLE, label: "Be the Game Master", pick: async () => (await isSure()) && on.seat("take") };
}
