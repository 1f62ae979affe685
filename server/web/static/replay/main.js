// The player on the tablet, with what only a server can add.

import { button, byId, html, link, showAlert } from "../dom.js";
import { openSheet } from "../forms.js";
import { openNote } from "../notes.js";
import { act, askLibrary, fromLibrary } from "../server.js";
import { Player } from "./player.js";
import { openSharing } from "./sharing.js";

const NOTICE_MS = 8000;
const battle = Number(location.pathname.split("/").at(-1));
const fetchProgramme = () => fromLibrary(`battles/${battle}`);
const reload = async () => player.load(await fetchProgramme());
let player = null;

function complain({ message }) {
  byId("sheet").close();
  showAlert(message);
  setTimeout(() => showAlert(null), NOTICE_MS);
}

const whileHeld = (open) => () => {
  player.hold();
  open();
};

function openPlayingOn() {
  const { moment, heading } = player.beat;
  const { version } = player.programme;
  const way = (label, help, go) =>
    button([label, html("small", {}, help)], () => go().then(() => location.assign("/battle"), complain));
  const ways = [
    way("Branch a new battle", "This one stays as it is. Ghosts show where the miniatures go back to.", () =>
      askLibrary("branch", { battle, moment }),
    ),
    version &&
      way(
        "Rewind this battle",
        "It is like Undo. If you then play on, what came after is kept in the library, unless it is under three steps.",
        () => act("carry-on", { version }).then(() => act("go-to", { version, moment: player.beat.resumes })),
      ),
  ];
  openSheet(`Play on from here: ${heading}`, html("div", { class: "kinds" }, ways));
}

const extras = {
  inspect: (moment, id, weapon) =>
    fromLibrary(`battles/${battle}/moments/${moment}/figure`, weapon ? { id, weapon } : { id }),
  remove: (kind, id) => confirm(`Delete this ${kind}?`) && askLibrary(`delete-${kind}`, { id }).then(reload, complain),
  tools: () =>
    html(
      "div",
      { class: "row" },
      button(
        "Note",
        whileHeld(() => openNote(battle, player.beat.moment, reload)),
      ),
      button("Play on from here", whileHeld(openPlayingOn)),
      button(
        "Share",
        whileHeld(() => openSharing(battle, player.programme)),
      ),
    ),
};

const wayBack = location.hash === "#campaign" ? link("Campaign", "/campaign") : link("Battle", "/battle");
byId("ways").append(wayBack, link("Library", "/library"));
try {
  const programme = await fetchProgramme();
  document.title = `${programme.title} · Tablesight`;
  player = new Player(programme, extras);
  if (programme.version && !programme.is_over) player.load(programme, Infinity);
} catch ({ message }) {
  showAlert(message);
}
