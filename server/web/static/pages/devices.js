// The Devices page: the pairing codes, and the devices that are paired.

import { confirmed } from "../confirmation.js";
import { button, byId, html, link, show } from "../dom.js";
import * as server from "../server.js";
import { follow, tryWithProgress } from "./commands.js";
import { buttonRow, card, dayText, emptyState, note, pageHeading, slots } from "./widgets.js";

/** @import { DevicesView, PairedDevice } from "views" */

const [codes, paired] = slots(2);
byId("page").append(pageHeading("Devices", "The tablets and phones that can play or watch."), codes, paired);

const change = (asked, name, fields) => async () =>
  (await confirmed(asked.question, asked.action, asked.consequence)) &&
  tryWithProgress("Saving…", () => server.deviceCommand(name, fields));

// `edition` changes with the code, so that the picture is fetched again.
const qrCode = (role, edition) => html("img", { src: `/api/pairing/${role}.svg?${edition}`, alt: "QR code" });

let editions = 0;

/** @param {Omit<DevicesView, "devices">} view */
function drawCodes({ needs_pairing, address, code, spectator_link }) {
  if (!needs_pairing)
    return emptyState("tablet-smartphone", "Only this computer can connect", [
      "To let a tablet in, start Tablesight with ",
      html("code", {}, "--host 0.0.0.0"),
      ".",
    ]);
  editions++;
  const newCode = {
    question: "Change the code?",
    action: "Make a new code",
    consequence: "Printed cards will stop working. Devices that are paired stay paired.",
  };
  const newLink = {
    question: "Change the link?",
    action: "Make a new link",
    consequence: "The old link will stop working, and everyone who is watching will be disconnected.",
  };
  return html(
    "div",
    { class: "pairing-cards" },
    card(
      "Pair another device",
      note("It can do all that this one can. Scan this, or open the address and type the code."),
      qrCode("player", editions),
      html("p", { class: "address" }, address),
      html("p", { class: "code" }, code),
      buttonRow(
        link("A card to print", "/api/pairing/card.pdf", { target: "_blank" }),
        button("Change the code", change(newCode, "new-code", { role: "player" })),
      ),
    ),
    card(
      "Let someone watch",
      note("On the same network, a spectator sees the battle and the table, but not the room, and can change nothing."),
      qrCode("spectator", editions),
      html("p", { class: "address" }, spectator_link),
      buttonRow(button("Change the link", change(newLink, "new-code", { role: "spectator" }))),
    ),
  );
}

/** @param {PairedDevice} device */
function drawDevice({ number, name, role, paired, is_this_one }) {
  const asked = {
    question: `Revoke ${is_this_one ? "this device" : name}?`,
    action: "Revoke it",
    consequence: "It can pair again while it knows the code.",
  };
  return html(
    "div",
    { class: "row title", role: "group", "aria-label": `${name}, ${role}` },
    html("div", {}, name, is_this_one && " (this one)", note(`A ${role} since ${dayText(paired)}`)),
    button("Revoke", change(asked, "revoke", { number })),
  );
}

/** @param {DevicesView} view */
function draw({ devices, ...view }) {
  show(codes, view, () => drawCodes(view));
  show(paired, devices, () => devices.length > 0 && card("Paired devices", devices.map(drawDevice)));
}

follow("devices", server.devices, draw);
