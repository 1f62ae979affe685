// The pages round the battle. Each is a module that fills the same frame.

import { drawDisplayControls } from "../display.js";
import { byId, html } from "../dom.js";
import { openSheet } from "../forms.js";

const MODULES = {
  setup: "./setup/page.js",
  miniatures: "./miniatures.js",
  terrain: "./terrain/page.js",
  layout: "./layout.js",
  health: "./health.js",
};

byId("display").addEventListener("click", () => openSheet("This tablet", html("div", {}, drawDisplayControls())));
await import(MODULES[document.body.dataset.page]);
