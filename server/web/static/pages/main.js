// Loads one of the pages other than the battle. Each is a module that fills the same frame.

import { setupCommand } from "../server.js";

const MODULES = {
  home: "./home/page.js",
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
if (["setup", "miniatures", "terrain", "layout"].includes(page)) await setupCommand("wake").catch(() => {});
await import(MODULES[page]);
