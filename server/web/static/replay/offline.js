// Starts the player in an exported page, which holds its own battle.

import { byId } from "../dom.js";
import { Player } from "./player.js";
import "../taps.js";

new Player(JSON.parse(byId("playback").textContent));
