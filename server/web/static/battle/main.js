// Holds what the page shows, and connects the server, the board and the panel.

import { announce } from "./announcer.js";
import { Board } from "./board.js";
import { confirmed } from "../confirmation.js";
import { byId, CONNECTION_LOST, html, isSpectator, showAlert } from "../dom.js";
import { isOver } from "./ending.js";
import { openForm } from "../forms.js";
import { LookCard } from "./look.js";
import { Lookup } from "./lookup.js";
import { drawPanel } from "./panel.js";
import { openNote } from "../notes.js";
import * as server from "../server.js";
import { openMenu } from "./menu.js";
import { tablePicture } from "../stage.js";
import { whileRunning } from "../taps.js";

/** @import { Backdrop, BattleView, DrawnOverlay, FigureInspection, Playback } from "views" */

const NOTICE_MS = 5000;
// The server refuses these while the AI thinks, so they are held back until it has given its order.
const EDITS = ["drag", "drag-objective", "leave-at", "take-off", "put-back", "enlist", "clear-away", "accept", "offer"];
const HELD_BACK = "Your change will be made when the AI has given its order.";

const page = {
  /** @type {BattleView} */
  live: null,
  selected: null,
  weapon: null,
  target: null,
  tool: null,
  point: null,
  connected: true,
  notice: null,
  isThinking: false,
  queuedEdits: 0,
};
const unfocused = { selected: null, weapon: null, target: null, point: null };
const afterUpdate = [];
let noticeTimer = null;
let turn = null;
let lastEdit = Promise.resolve();

const on = {
  notify,
  tapFigure(id) {
    const isFree = !isSpectator && !page.live.pause && page.tool !== "what-if";
    const option = isFree && page.live.prompt.options.find(({ figure, barred }) => figure === id && !barred);
    if (option) on.answer(option.key);
    else on.select(id === page.selected ? null : id);
  },
  select(selected) {
    update({ ...unfocused, selected });
  },
  tapLine(target) {
    if (page.selected) update({ target: target === page.target ? null : target });
    else on.tapFigure(target);
  },
  // Uses a tap as a place, if one is wanted, whatever stands there. Says whether it did.
  tapPoint(point, isOnFigure) {
    if (page.tool === "what-if" && !isOnFigure) update({ point });
    else if (!isSpectator && !page.live.pause && page.live.prompt.wants_a_point) on.answer({ point });
    else return false;
    return true;
  },
  pickWeapon(weapon) {
    update({ weapon });
  },
  pickTool(tool) {
    const picked = tool === page.tool ? null : tool;
    update({ tool: picked, point: null, ...(picked !== "what-if" && unfocused) });
  },
  drag({ figure, objective, miniature }, to) {
    if (page.tool === "what-if") update({ point: to, selected: figure ?? page.selected });
    else if (miniature) on.act("handle", { miniature, to });
    else if (objective) on.act("drag-objective", { objective, to });
    else on.act("drag", { figure, to });
  },
  answer(answer) {
    on.act("answer", { answer });
  },
  goTo(moment) {
    update({ tool: null });
    on.act("go-to", { moment });
  },
  openForm(form, subject, saved) {
    // It is sent with the newest version, as the camera may note a nudge while it is open.
    const file = server.formSender(
      () => page.live.version,
      (values, version) => server.act("file", { version, waits_for_order: false, form, subject, values }).then(shown),
    );
    const revise = (values) => server.revise(form, { subject, values });
    const printout = (values) => server.printout(form, { subject, values });
    const helpers = { revise, printout, openPart: on.openForm, saved };
    if (form === "campaign")
      server.campaignCommand("come-home").then(({ campaign }) => location.assign(`/campaign#${campaign}`), notify);
    else if (form !== "new-battle") server.form(form, subject).then((blank) => openForm(blank, file, helpers), notify);
    else if (page.live.standing.result) on.act("new-battle");
    else
      confirmed("Start a new battle?", "Start a new one", "This one stays in the library.").then(
        (isSure) => isSure && on.act("new-battle"),
      );
  },
  // Takes or leaves the Game Master's seat. The page reloads, since the stream must be opened with the new cookie.
  seat(name) {
    server.seat(name).then(() => location.reload(), notify);
  },
  // Sends a command with the version that is on show, so that it is refused if the battle has moved on.
  act(name, fields = {}) {
    if (EDITS.includes(name) && (awaitsOrder() || page.queuedEdits > 0)) queueEdit(() => send(name, fields));
    else send(name, fields);
  },
  // Changes a figure's field. Changes are queued, so that two taps on "+" add two.
  adjust(figure, field, change) {
    queueEdit(() => {
      const control = page.live.figures[figure]?.controls.find((each) => each.field === field);
      return control && send("adjust", { figure, field, value: change(control.value) });
    });
  },
};

const awaitsOrder = () => page.live.prompt.key === "thinking";

// Resolves when the page has been updated so that the condition holds.
const until = (condition) =>
  new Promise((resolve) => {
    const check = () => (condition() ? resolve(null) : afterUpdate.push(check));
    check();
  });

// Makes an edit after those before it, and after any order that the AI is working out.
function queueEdit(edit) {
  const { battle, moment } = page.live;
  update({ queuedEdits: page.queuedEdits + 1 });
  lastEdit = lastEdit.then(async () => {
    await until(() => !awaitsOrder());
    if (page.live.battle === battle && page.live.moment >= moment) await edit();
    else notify({ message: "The battle was taken back or changed, so your change was not made." });
    update({ queuedEdits: page.queuedEdits - 1 });
  });
}

async function send(name, fields) {
  try {
    const done = await server.act(name, { version: page.live.version, waits_for_order: false, ...fields });
    if (name === "answer") update(unfocused);
    await shown(done);
  } catch (error) {
    notify(error);
  }
}

// Waits until the stream has brought the view that shows a command done, or the connection is lost.
function shown({ revision }) {
  update({ notice: null });
  // A server that has restarted counts its revisions afresh.
  const before = page.live.revision;
  const isSettled = () => page.live.revision >= revision || page.live.revision < before || !page.connected;
  return whileRunning(until(isSettled));
}

const board = new Board(on);
const [shotLook, lineLook] = [byId("look"), html("div", { class: "look" })].map((each) => new LookCard(each, on));
const lookup = () => new Lookup(() => update({}), notify);
/** @type {[Lookup<FigureInspection>, Lookup<DrawnOverlay>, Lookup<Backdrop>, Lookup<Playback>]} */
const [inspection, overlay, backdrop, playback] = [lookup(), lookup(), lookup(), lookup()];

byId("undo").addEventListener("click", () => on.goTo(page.live.undo));
byId("redo").addEventListener("click", () => on.goTo(page.live.redo));
byId("note").addEventListener("click", () => page.live && openNote(page.live.battle, page.live.moment, sayNoteIsSaved));
byId("pause").addEventListener("click", () => page.live && on.act("pause"));
byId("menu").addEventListener("click", () => page.live && openMenu(page.live, on));

function sayNoteIsSaved() {
  notify({ message: "Your note is saved in the replay." });
}

function notify(error) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: null }), NOTICE_MS);
  update({ notice: error.message });
}

// A card that was left open must not hide the next prompt. It stays open while the AI revises the same order.
/** @param {BattleView["prompt"]} prompt */
function closeCardOnNewTurn({ key, figure }) {
  if (key === "thinking" || turn === `${key} ${figure}`) return;
  turn = `${key} ${figure}`;
  Object.assign(page, unfocused);
}

function update(changes) {
  if (changes.live) closeCardOnNewTurn(changes.live.prompt);
  Object.assign(page, changes);
  drawAlert();
  afterUpdate.splice(0).forEach((check) => check());
  if (!page.live) return;
  if (!page.live.standing.may_measure) page.tool = null;
  const { live, tool } = page;
  const { table } = live;
  if (!table.figures.some(({ id }) => id === page.selected)) page.selected = null;
  const mover = lookUp(table);
  document.body.dataset.version = live.version;
  document.body.toggleAttribute("data-paused", Boolean(live.pause));

  board.draw({
    size: table.size,
    displayList: live.display_list,
    marks: marksOnShow(),
    tool,
    selected: page.selected ?? mover?.id,
    chosen: page.target,
    acting: live.pause ? null : live.prompt.figure,
    picture: tablePicture(live.camera),
    live,
  });
  const lookedUp = { inspection: inspection.value, overlay: overlay.value, playback: playback.value };
  drawPanel({ ...page, ...lookedUp, mover, look: lineLook.element }, on);
}

// Asks the server for whatever the page now wants worked out. Gives the figure that "What if" is about.
function lookUp(table) {
  const { live, selected, weapon, tool, point } = page;
  const { moment, version: when } = live;
  const candidates = [selected, live.prompt.movers[0]].map((id) => table.figures.find((each) => each.id === id));
  const mover = tool === "what-if" ? candidates.find(Boolean) : null;

  inspection.want(selected && !mover && selected, [when, weapon], () => server.inspect(moment, selected, weapon));
  const isReady = mover ? point : tool === "threats" || tool === "preview";
  const question = mover && point ? { id: mover.id, x: point[0], y: point[1] } : {};
  overlay.want(isReady && tool, [when, question], () => server.overlay(moment, tool, question));
  const { movers, figure, key } = live.prompt;
  backdrop.want(!live.pause && (movers.includes(figure) ? figure : key), when, server.backdrop);
  playback.want(isOver(live) && !isSpectator && `${live.battle}`, when, () => server.library.playback(live.battle));
  shotLook.showPrompt(live);
  lineLook.showLine(live, selected, page.target);
  return mover;
}

function marksOnShow() {
  if (overlay.value) return overlay.value.drawings;
  const { drawings } = page.live;
  if (inspection.value) return [...inspection.value.drawings, ...drawings.filter(({ kind }) => kind !== "line")];
  return [...(backdrop.value?.drawings ?? []), ...drawings];
}

function drawAlert() {
  const lost = !page.connected && CONNECTION_LOST;
  const trouble = page.live?.camera?.trouble && `Camera: ${page.live.camera.trouble}`;
  const heldBack = page.queuedEdits > 0 && awaitsOrder() && HELD_BACK;
  showAlert(lost || page.notice || heldBack || trouble);
}

server.listen(
  (live, isFirstOfStream) => {
    update({ live, isThinking: false });
    announce(live, isFirstOfStream);
  },
  (connected) => connected !== page.connected && update({ connected }),
  () => update({ isThinking: true }),
);
