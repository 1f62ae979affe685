// The home page.

import { byId, link } from "../../dom.js";

byId("page").append(link("To the battle", "/battle", { class: "main" }));
