// The battle's menu.

import { confirmed } from "../confirmation.js";
import { drawDisplayControls } from "../display.js";
import { button, html, isSpectator } from "../dom.js";
import { closeSheet, drawControl, grouped, openSheet } from "../forms.js";
import { labelOf } from "../plan.js";
import { drawShutDown } from "../power.js";
import { canSpeak, isReadingAloud, setReadingAloud } from "./voice.js";

/** @import { BattleView } from "views" */

/** @param {BattleView} live */
export function openMenu(live, on) {
  const act = (name, fields) => () => on.act(name, fields);
  const casualties = live.removed.filter(({ stowed }) => !stowed);
  const entries = [
    ...live.links.map(({ form, subject, ...link }) => ({ ...link, pick: () => on.openForm(form, subject) })),
    { group: "This battle", label: "New battle", pick: () => on.openForm("new-battle") },
    ...(live.seat ? [seatEntry(live.seat, on)] : []),
    ...(live.camera?.is_live === false
      ? [{ group: "This battle", label: "Use another photo", pick: () => location.assign("/setup#table") }]
      : []),
    ...Object.entries(live.other_games).map(([rules, label]) => ({
      group: "Play another game",
      label,
      pick: act("change-game", { rules }),
    })),
    ...casualties.map((figure) => ({
      group: figure.unit ? `Taken off from ${figure.unit}` : "Taken off",
      label: `Put ${labelOf(figure)} back`,
      pick: act("put-back", { figure: figure.id }),
    })),
    ...live.spares.map(({ id, tab }) => ({
      group: "Spare miniatures on the table",
      label: `Add tab ${tab} to the battle`,
      pick: act("enlist", { miniature: id }),
    })),
  ];
  const entry = ({ label, pick }) =>
    button(label, () => {
      closeSheet();
      pick();
    });
  const voice = { label: "Read the enemy's orders aloud", value: isReadingAloud() };
  openSheet(`Tablesight · ${live.game}`, [
    !isSpectator && grouped(entries, entry, { class: "row links" }),
    html("h3", {}, "This tablet"),
    html("div", {}, drawDisplayControls(), canSpeak && drawControl(voice, setReadingAloud)),
    html("p", { class: "quiet" }, live.camera?.label ?? "No camera", ". ", live.camera?.accuracy),
    drawShutDown(),
  ]);
}

/** @param {BattleView["seat"]} seat */
function seatEntry({ is_taken, secrets }, on) {
  if (secrets) return { group: "This battle", label: "Leave the Game Master's seat", pick: () => on.seat("leave") };
  const isSure = () =>
    !is_taken ||
    confirmed("Take over as Game Master?", "Take the seat", "Another tablet has it. Everyone will be told.");
  return { group: "This battle", label: "Be the Game Master", pick: async () => (await isSure()) && on.seat("take") };
}
