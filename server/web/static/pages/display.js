// The settings that belong to this tablet alone.

import { drawDisplayControls } from "../display.js";
import { byId, html } from "../dom.js";
import { card } from "./widgets.js";

byId("page").append(html("h1", {}, "This tablet"), card(null, html("div", {}, drawDisplayControls())));
