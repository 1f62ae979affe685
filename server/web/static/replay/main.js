// The player on the tablet, with what only a server can add.

import { confirmed } from "../confirmation.js";
import { button, byId, html, icon, showAlert } from "../dom.js";
import { openSheet } from "../sheet.js";
import { openNote } from "../notes.js";
import { act, library, libraryCommand } from "../server.js";
import { Player } from "./player.js";
import { openSharing } from "./sharing.js";

const NOTICE_MS = 8000;
const battle = Number(location.pathname.split("/").at(-1));
const fetchPlayback = () => library.playback(battle);
const reload = async () => player.load(await fetchPlayback());
/** @type {Player} */
let player = null;

function showError({ message }) {
  byId("sheet").close();
  showAlert(message);
  setTimeout(() => showAlert(null), NOTICE_MS);
}

const whilePaused = (open) => () => {
  player.pause();
  open();
};

function openPlayingOn() {
  const { moment, heading } = player.step;
  const { version } = player.playback;
  const way = (label, help, go) =>
    button([label, html("small", {}, help)], () => go().then(() => location.assign("/battle"), showError));
  const ways = [
    way("Branch a new battle", "This one stays as it is. Ghosts show where the miniatures go back to.", () =>
      libraryCommand("branch", { battle, moment }),
    ),
    version &&
      way(
        "Rewind this battle",
        "It is like Undo. If you then play on, what came after is kept in the library, unless it is under three steps.",
        () => act("carry-on", { version }).then(() => act("go-to", { version, moment: player.step.resumes })),
      ),
  ];
  openSheet(`Play on from here: ${heading}`, html("div", { class: "kinds" }, ways));
}

const extras = {
  inspect: (moment, id, weapon) => library.inspect(battle, moment, id, weapon),
  /** @param {"note" | "photo"} kind */
  remove: async (kind, id) =>
    (await confirmed(`Delete this ${kind}?`, `Delete the ${kind}`)) &&
    libraryCommand(`delete-${kind}`, { id }).then(reload, showError),
};

function drawActions() {
  const action = (label, name, open) => button([icon(name), label], whilePaused(open), { class: "plain with-icon" });
  return [
    action("Note", "pencil-line", () => openNote(battle, player.step.moment, reload)),
    action("Play on from here", "swords", openPlayingOn),
    action("Share", "share", () => openSharing(battle, player.playback)),
  ];
}

try {
  const playback = await fetchPlayback();
  document.title = `${playback.title} · Tablesight`;
  player = new Player(playback, extras);
  byId("actions").append(...drawActions());
  if (playback.version && !playback.is_over) player.load(playback, Infinity);
} catch ({ message }) {
  showAlert(message);
}
