// Keeps a page up to date with the server, and runs its commands with progress and complaints on show.

import { byId, CONNECTION_LOST, showAlert } from "../dom.js";
import * as server from "../server.js";
import { whileRunning } from "../taps.js";

const NOTICE_MS = 8000;
const QUICK_MS = 250;
const RETRY_MS = 1000;

let refresh = async () => {};
let notice = null;
let noticeTimer = null;
let isConnected = true;

function drawAlert() {
  showAlert(isConnected ? notice : CONNECTION_LOST);
}

function setConnected(connected) {
  isConnected = connected;
  drawAlert();
}

export function notify(message) {
  clearTimeout(noticeTimer);
  notice = message;
  if (message) noticeTimer = setTimeout(() => notify(null), NOTICE_MS);
  drawAlert();
}

// Gives the function that redraws the page. `look` asks the server and gives what `draw` is called with.
function redrawer(look, draw) {
  let [asks, newest] = [0, 0];
  return async () => {
    const asked = ++asks;
    const view = await look().catch(() => null);
    if (asked < newest) return;
    newest = asked;
    setConnected(view !== null);
    if (view) draw(view);
  };
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Redraws the page whenever the server says that the topic has changed. Changes during a look cause one more.
export function keepUp(look, draw, topic) {
  const redraw = redrawer(look, draw);
  // After a failed look, only `onChange` tries again.
  refresh = () => redraw().then(() => void (isConnected || onChange()));
  let [isLooking, isOutOfDate] = [false, false];
  async function onChange() {
    isOutOfDate = true;
    if (isLooking) return;
    isLooking = true;
    while (isOutOfDate) {
      isOutOfDate = false;
      await redraw();
      if (!isConnected) {
        isOutOfDate = true;
        await sleep(RETRY_MS);
      }
    }
    isLooking = false;
  }
  server.follow(topic, onChange, (connected) => connected || setConnected(false));
}

// For a page of measurements, such as the camera's focus, which change with every frame.
export async function keepMeasuring(look, draw, everyMs) {
  refresh = redrawer(look, draw);
  for (;;) {
    if (!document.hidden) await refresh();
    await sleep(everyMs);
  }
}

export const refreshNow = () => refresh();

export const working = (words, work) => whileRunning(withProgress(words, work));

async function withProgress(words, work) {
  const busy = byId("busy");
  const [label, bar] = busy.children;
  label.textContent = words;
  bar.removeAttribute("value");
  const timer = setTimeout(() => (busy.hidden = false), QUICK_MS);
  try {
    const result = await work((share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value")));
    notify(null);
    return result;
  } finally {
    clearTimeout(timer);
    await refresh();
    busy.hidden = true;
  }
}

// For a form, which shows its own complaint.
export const attempt = (name, fields, words = "Saving…") => working(words, () => server.setupCommand(name, fields));

// These give nothing if they fail, having said why.
export const trying = (words, work) => working(words, work).catch(({ message }) => notify(message));

export const run = (...command) => attempt(...command).catch(({ message }) => notify(message));

export const send = (kind, file, fields = {}) =>
  trying(`Reading ${file.name}…`, async (onProgress) => {
    const ticket = await server.sendFile(kind, file, onProgress);
    onProgress(1);
    return server.setupCommand("take-file", { kind, ticket, ...fields });
  });
