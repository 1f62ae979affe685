// Shutting the Pi down, where the server is able to.

import { confirmed } from "./confirmation.js";
import { button, html, isSpectator, sentence } from "./dom.js";
import { openSheet } from "./sheet.js";
import { setupCommand } from "./server.js";

const AFTERWARDS =
  "Everything is saved. Wait until the Pi's green light has stayed off for ten seconds, then switch it off at the wall.";

async function shutDown() {
  if (!(await confirmed("Shut the Pi down?", "Shut it down", "To start it again, switch its power off and on.")))
    return;
  setupCommand("shut-down").then(
    () => openSheet("Shutting down", html("p", {}, AFTERWARDS)),
    ({ message }) => openSheet("It is still running", html("p", { class: "warning" }, sentence(message))),
  );
}

export const drawShutDown = () =>
  "canShutDown" in document.body.dataset && !isSpectator && button("Shut down", shutDown);
