// Requests to the server, and the live stream from it.

import { guardAcrossPages, whileRunning } from "./taps.js";

const SILENCE_MS = 7000;
const PATIENCE_MS = 40000;
const POLL_MS = 250;

class NoAnswer extends Error {}

guardAcrossPages();

async function request(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch {
    throw new NoAnswer("Tablesight is not answering.");
  }
  // It has been revoked, and any page now gives the one for pairing.
  if (response.status === 401) location.reload();
  const body = await response.json().catch(() => undefined);
  if (!response.ok) throw new Error(body?.error ?? `The server answered ${response.status}.`);
  if (body === undefined) throw new NoAnswer("Tablesight's answer was cut off.");
  return body;
}

const post = (path, fields, headers) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(fields),
  });

// The ids of the commands that have had no answer, by what they say.
const unanswered = new Map();

// Sends whatever changes something. Until it is answered, the same command is sent under the same id, and the server
// runs it once.
async function command(path, fields) {
  const text = JSON.stringify([path, fields]);
  const id = unanswered.get(text) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.set(text, id);
  try {
    const answer = await whileRunning(post(path, fields, { "Idempotency-Key": id }));
    // After another change, sending an unanswered command again means "do it again".
    unanswered.clear();
    return answer;
  } catch (error) {
    if (!(error instanceof NoAnswer)) unanswered.delete(text);
    throw error;
  }
}

// Gives the function that sends one open form, as `send(values, version)`. After a lost answer it names the same
// version again, since the page may by then be showing the one that the form itself made.
export function formSender(versionNow, send) {
  let unansweredVersion = null;
  return (values) => {
    const version = unansweredVersion ?? versionNow();
    unansweredVersion = null;
    return send(values, version).catch((error) => {
      if (error instanceof NoAnswer) unansweredVersion = version;
      throw error;
    });
  };
}

export const act = (name, fields) => command(`/api/commands/battle/${name}`, fields);

export const seat = (name) => command(`/api/seat/${name}`, {});
export const setupCommand = (name, fields = {}) => command(`/api/commands/setup/${name}`, fields);

export const view = (name) => request(`/api/views/${name}`);

export const fileUrl = (name, query = {}) => `/api/files/${name}?${new URLSearchParams(query)}`;

export const devices = () => request("/api/pairing/devices");

export const changeDevices = (name, fields) => command(`/api/commands/devices/${name}`, fields);

export const fromLibrary = (path, query = {}) => request(`/api/library/${path}?${new URLSearchParams(query)}`);

export const askLibrary = (name, fields = {}) => command(`/api/commands/library/${name}`, fields);

export const fromCampaigns = (path, query = {}) => request(`/api/campaigns/${path}?${new URLSearchParams(query)}`);

export const askCampaigns = (name, fields = {}) => command(`/api/commands/campaigns/${name}`, fields);

// Gives the ticket by which a request can name the file.
export async function sendFile(kind, file, onProgress) {
  const { ticket, piece } = await askLibrary("expect", { kind, name: file.name, size: file.size });
  for (let offset = 0; offset < file.size; offset += piece) {
    onProgress(offset / file.size);
    await request(`/api/library/inbox/${ticket}?offset=${offset}`, {
      method: "PUT",
      body: file.slice(offset, offset + piece),
    });
  }
  return ticket;
}

export async function outcomeOf(job, onProgress) {
  for (;;) {
    const { share, outcome } = await fromLibrary(`jobs/${job}`);
    if (outcome?.error) throw new Error(outcome.error);
    if (outcome) return outcome;
    onProgress(share);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export const inspect = (moment, id, weapon) =>
  request(`/api/moments/${moment}/figure?${new URLSearchParams(weapon ? { id, weapon } : { id })}`);

export const overlay = (moment, tool, question) =>
  request(`/api/moments/${moment}/${tool}?${new URLSearchParams(question)}`);

export const backdrop = () => request("/api/backdrop");

export const form = (name, subject) => request(`/api/forms/${name}?${new URLSearchParams(subject ? { subject } : {})}`);

export const revise = (name, draft) => post(`/api/forms/${name}/revise`, draft);
export const reviseInCampaign = (id, name, draft) => post(`/api/campaigns/${id}/forms/${name}/revise`, draft);

export const printout = (name, draft) =>
  `/api/forms/${name}/printout.pdf?${new URLSearchParams({ draft: JSON.stringify(draft) })}`;

// Gives a copy in which the value at the end of that path is replaced. What has not changed is shared.
function withChange(old, [path, value]) {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  return Object.assign(Array.isArray(old) ? [...old] : { ...old }, { [key]: withChange(old[key], [rest, value]) });
}

/** @param {(view: import("views").BattleView) => void} onView */
export function listen(onView, onConnection, onThinking) {
  let latest = null;
  subscribe("/api/events", onConnection, {
    view: (data) => onView((latest = JSON.parse(data))),
    changes: (data) => onView((latest = JSON.parse(data).reduce(withChange, latest))),
    thinking: onThinking,
  });
}

// Calls `onChange` at once, and whenever the server says that the topic has changed.
export const follow = (topic, onChange, onConnection) =>
  subscribe(`/api/events/${topic}`, onConnection, { changed: onChange });

// After a tablet has slept, its stream can look open and be dead. So silence reopens it, as does waking.
function subscribe(path, onConnection, handlers) {
  let source = null;
  let watchdog = null;

  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      onConnection(false);
      open();
    }, SILENCE_MS);
  }

  function open() {
    source?.close();
    clearTimeout(watchdog);
    if (document.hidden) return;
    source = new EventSource(path);
    source.addEventListener("heartbeat", heard);
    // A stream does not say why it was refused, but a request does.
    source.addEventListener("error", ({ target }) => {
      if (target.readyState === EventSource.CLOSED) request("/api/table").catch(() => {});
    });
    for (const [name, handle] of Object.entries(handlers))
      source.addEventListener(name, ({ data }) => {
        heard();
        onConnection(true);
        handle(data);
      });
    heard();
  }

  document.addEventListener("visibilitychange", open);
  window.addEventListener("online", open);
  window.addEventListener("pageshow", (event) => event.persisted && open());
  open();
}
