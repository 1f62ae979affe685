// Keeps a page up to date with the server, and runs its commands with their progress and errors on show.

import { byId, CONNECTION_LOST, showAlert } from "../dom.js";
import * as server from "../server.js";
import { whileRunning } from "../taps.js";

/** @import { SetupAnswers } from "views" */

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

/**
 * Redraws the page whenever the server says that the topic has changed. Changes during a fetch cause one more.
 * @type {<View>(topic: string, fetchView: () => Promise<View>, draw: (view: View) => void) => void}
 */
export function follow(topic, fetchView, draw) {
  let [requests, newest, isFetching, isOutOfDate] = [0, 0, false, false];

  async function redraw() {
    const request = ++requests;
    const view = await fetchView().catch(() => null);
    if (request < newest) return;
    newest = request;
    setConnected(view !== null);
    if (view) draw(view);
  }

  async function onChange() {
    isOutOfDate = true;
    if (isFetching) return;
    isFetching = true;
    while (isOutOfDate) {
      isOutOfDate = false;
      await redraw();
      if (!isConnected) {
        isOutOfDate = true;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    isFetching = false;
  }

  // After a failed fetch, only `onChange` tries again.
  refresh = () => redraw().then(() => void (isConnected || onChange()));
  server.follow(topic, onChange, (connected) => connected || setConnected(false));
}

export const refreshNow = () => refresh();

/** @typedef {<Result>(words: string, work: (onProgress: (share: number) => void) => Promise<Result>) => Promise<Result>} Runner */

/** @type {Runner} */
export const withProgress = (words, work) => whileRunning(showProgress(words, work));

async function showProgress(words, work) {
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

export function showError({ message }) {
  notify(message);
  return null;
}

/** @type {Runner} Like `withProgress`, but it shows any error and returns null. */
export const tryWithProgress = (words, work) => withProgress(words, work).catch(showError);

/** @type {server.Sender<SetupAnswers>} Runs a set-up command for a form, which shows any error itself. */
export const runOrThrow = (name, fields, words = "Saving…") =>
  withProgress(words, () => server.setupCommand(name, fields));

/** @type {server.Sender<SetupAnswers>} Runs a set-up command. If it fails, it shows the error and returns null. */
export const run = (name, fields, words) => runOrThrow(name, fields, words).catch(showError);

/** @type {<Result>(kind: string, file: File, use: (ticket: string, onProgress: Function) => Promise<Result>) => Promise<Result>} */
export const upload = (kind, file, use) =>
  tryWithProgress(`Reading ${file.name}…`, async (onProgress) => {
    const ticket = await server.uploadFile(kind, file, onProgress);
    onProgress(1);
    return use(ticket, onProgress);
  });

export const importSetupFile = (kind, file, fields = {}) =>
  upload(kind, file, (ticket) => server.setupCommand("import-file", { kind, ticket, ...fields }));
