// Keeps a page up to date with the server, and runs its errands with progress and complaints on show.

import { byId, CONNECTION_LOST, showAlert } from "../dom.js";
import * as server from "../server.js";
import { whileRunning } from "../taps.js";

const NOTICE_MS = 8000;
const QUICK_MS = 250;

let refresh = async () => {};
let notice = null;
let noticeTimer = null;
let isConnected = true;

function drawAlert() {
  showAlert(isConnected ? notice : CONNECTION_LOST);
}

export function notify(message) {
  clearTimeout(noticeTimer);
  notice = message;
  if (message) noticeTimer = setTimeout(() => notify(null), NOTICE_MS);
  drawAlert();
}

// `look` asks the server and gives what `draw` is called with. It runs now, after every errand, and every so often.
export async function keepUp(look, draw, everyMs) {
  let [asks, newest] = [0, 0];
  refresh = async () => {
    const asked = ++asks;
    const view = await look().catch(() => null);
    if (asked < newest) return;
    newest = asked;
    isConnected = view !== null;
    drawAlert();
    if (view) draw(view);
  };
  for (;;) {
    if (!document.hidden) await refresh();
    await new Promise((resolve) => setTimeout(resolve, everyMs));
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
export const attempt = (name, fields, words = "Saving…") => working(words, () => server.errand(name, fields));

// These give nothing if they fail, having said why.
export const trying = (words, work) => working(words, work).catch(({ message }) => notify(message));

export const run = (...errand) => attempt(...errand).catch(({ message }) => notify(message));

export const send = (kind, file, fields = {}) =>
  trying(`Reading ${file.name}…`, async (onProgress) => {
    const ticket = await server.sendFile(kind, file, onProgress);
    onProgress(1);
    return server.errand("take-file", { kind, ticket, ...fields });
  });
