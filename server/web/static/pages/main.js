// Loads one of the pages other than the battle. Each is a module that fills the same frame.

import { setupCommand } from "../server.js";

const MODULES = {
  campaign: "./campaign/page.js",
  library: "./library/page.js",
  setup: "./setup/page.js",
  miniatures: "./miniatures.js",
  terrain: "./terrain/page.js",
  layout: "./layout.js",
  health: "./health.js",
  devices: "./devices.js",
  display: "./display.js",
};

const { page } = document.body.dataset;
if (!["campaign", "library", "health", "devices", "display"].includes(page)) await setupCommand("wake").catch(() => {});
await import(MODULES[page]);
