// The settings that belong to this tablet alone.

import { drawDisplayControls } from "../display.js";
import { byId, html } from "../dom.js";
import { card, pageHeading } from "./widgets.js";

byId("page").append(
  pageHeading("Display", "These choices are for this tablet alone."),
  card(null, html("div", {}, drawDisplayControls())),
);
