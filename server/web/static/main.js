// Holds what the page shows, and connects the server, the board, the panel and the slider.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { linesOf } from "./marks.js";
import { drawPanel } from "./panel.js";
import { Playback } from "./playback.js";
import * as server from "./server.js";

const NOTICE_MS = 5000;

const page = {
  live: null,
  past: null,
  selected: null,
  weapon: null,
  inspection: null,
  target: null,
  connected: true,
  notice: null,
};
let inspected = null;
let noticeTimer = null;
let lastAction = Promise.resolve();

const on = {
  tapFigure(id) {
    update({ selected: id === page.selected ? null : id, weapon: null, target: null });
  },
  tapLine(target) {
    update({ target: target === page.target ? null : target });
    byId("details").scrollTop = 0;
  },
  pickWeapon(weapon) {
    update({ weapon });
  },
  drag(figure, to) {
    on.act("drag", { figure, to });
  },
  goLive() {
    playback.goLive();
  },
  // The request names the version that was on show, so the second half of a double tap is refused.
  act(name, fields = {}) {
    const { version } = page.live;
    send(name, () => ({ version, ...fields }));
  },
  // But two taps on "+" mean two, so each waits its turn and starts from what the one before left.
  adjust(figure, field, change) {
    send("adjust", () => {
      const { value } = page.live.controls[figure].find((control) => control.field === field);
      return { version: page.live.version, figure, field, value: change(value) };
    });
  },
};

function send(name, fieldsNow) {
  lastAction = lastAction.then(async () => {
    try {
      const live = await server.act(name, fieldsNow());
      if (name === "next" || name === "answer") Object.assign(page, { selected: null, target: null });
      // The stream may have overtaken this answer.
      update({ notice: null, ...(live.revision > page.live.revision && { live }) });
    } catch (error) {
      notify(error);
    }
  });
}

const board = new Board(on);
const playback = new Playback((past) => update({ past, target: null }), notify);

function notify(error) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: null }), NOTICE_MS);
  update({ notice: error.message });
}

function update(changes) {
  Object.assign(page, changes);
  drawAlert();
  if (!page.live) return;
  const { live, past } = page;
  const { table, badges, moment } = past ?? live;
  if (!table.figures.some(({ id }) => id === page.selected)) page.selected = null;
  if (page.inspection?.figure !== page.selected) page.inspection = null;
  refreshInspection(moment);

  const story = (past ?? live.prompt)?.marks ?? [];
  const marks = page.inspection ? [...page.inspection.marks, ...story.filter(({ shape }) => shape !== "line")] : story;
  const chosenLine = linesOf(marks).find(({ target }) => target === page.target);
  board.draw({
    table,
    badges,
    marks,
    selected: page.selected,
    chosen: page.target,
    acting: past ? null : live.prompt?.figure,
    frame: past ? null : live.camera?.frame,
    canDrag: !past,
  });
  drawPanel({ ...page, chosenLine }, on);
  playback.draw(live, past);
}

async function refreshInspection(moment) {
  const wanted = page.selected && JSON.stringify([page.past ? moment : page.live.version, page.selected, page.weapon]);
  if (wanted === inspected) return;
  inspected = wanted;
  if (!wanted) return;
  try {
    const inspection = await server.inspect(moment, page.selected, page.weapon);
    if (wanted === inspected) update({ inspection });
  } catch (error) {
    // Measurements of a table that has since changed must not stay on show.
    if (wanted === inspected) Object.assign(page, { selected: null });
    notify(error);
  }
}

function drawAlert() {
  const lost = !page.connected && "The connection is lost, so this picture is out of date. Trying again…";
  const trouble = page.live?.camera?.trouble && `Camera: ${page.live.camera.trouble}`;
  const message = lost || page.notice || trouble || "";
  byId("alert").textContent = message.charAt(0).toUpperCase() + message.slice(1);
  byId("alert").hidden = !message;
}

server.listen(
  (live) => {
    if (page.past && live.battle !== page.live.battle) playback.goLive();
    update({ live });
  },
  (connected) => connected !== page.connected && update({ connected }),
);
