// Requests to the server, and the live stream from it.

import { withChange } from "./changes.js";
import { guardAcrossPages, whileRunning } from "./taps.js";

/** @import { Api, Backdrop, BattleList, BattleView, CampaignList, CampaignView, DevicesView } from "views" */
/** @import { ExportedFile, FigureInspection, JobStatus, Journal, LibraryOverview, DrawnOverlay, Playback } from "views" */
/** @import { LookView, Report, Views } from "views" */

const SILENCE_MS = 7000;
const TIMEOUT_MS = 40000;
const POLL_MS = 250;

class NoAnswer extends Error {}

guardAcrossPages();

async function request(path, options, read = (response) => response.json()) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let response;
  try {
    response = await fetch(path, { ...options, signal: timeout.signal });
  } catch {
    throw new NoAnswer("Tablesight is not answering.");
  }
  // This device has been revoked, so reloading shows the pairing page.
  if (response.status === 401) location.reload();
  const body = await (response.ok ? read(response) : response.json()).catch(() => undefined);
  if (!response.ok) throw new Error(body?.error ?? `The server answered ${response.status}.`);
  if (body === undefined) throw new NoAnswer("Tablesight's answer was cut off.");
  return body;
}

const posting = (fields, headers) => ({
  method: "POST",
  headers: { "Content-Type": "application/json", ...headers },
  body: JSON.stringify(fields),
});

const post = (path, fields, headers) => request(path, posting(fields, headers));

// The ids of the commands that have had no answer, by what they say.
const unanswered = new Map();

// Sends a command. Until it is answered, the same command is sent under the same id, and the server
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

// Returns the function that sends one open form, as `send(values, version)`. After a lost answer it names the same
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

/**
 * @template Answers
 * @typedef {<Name extends keyof Answers>(name: Name, fields?: object, words?: string) => Promise<Answers[Name]>} Sender
 */

/** @type {<Group extends keyof Api>(group: Group) => Sender<Api[Group]>} */
const senderFor = (group) => (name, fields) => command(`/api/commands/${group}/${String(name)}`, fields ?? {});

export const act = senderFor("battle");
export const setupCommand = senderFor("setup");
export const libraryCommand = senderFor("library");
export const campaignCommand = senderFor("campaigns");
export const deviceCommand = senderFor("devices");

export const seat = (name) => command(`/api/seat/${name}`, {});

// Leaves out of the query whatever is null or undefined.
const urlOf = (path, query = {}) =>
  `/api/${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== null && value !== undefined))}`;

const get = (path, query) => request(urlOf(path, query));

export const fileUrl = (name, query) => urlOf(`files/${name}`, query);

/** @type {<Name extends keyof Views>(name: Name) => Promise<Views[Name]>} */
export const view = (name) => get(`views/${name}`);

/** @returns {Promise<ImageBitmap>} */
export const piecePicture = (wanted) =>
  request("/api/piece-picture", posting(wanted), async (response) => createImageBitmap(await response.blob()));

/** @returns {Promise<ImageBitmap>} */
export const uprightPhoto = (ticket) =>
  request("/api/portraits/upright-photo", posting({ ticket }), async (response) =>
    createImageBitmap(await response.blob()),
  );

/** @returns {Promise<DevicesView>} */
export const devices = () => get("pairing/devices");

export const library = {
  /** @returns {Promise<LibraryOverview>} */
  overview: () => get("library/overview"),
  /** @returns {Promise<BattleList>} */
  battles: (search, before) => get("library/battles", { search, before }),
  /** @returns {Promise<Playback>} */
  playback: (battle) => get(`library/battles/${battle}`),
  /** @returns {Promise<FigureInspection>} */
  inspect: (battle, moment, id, weapon) => get(`library/battles/${battle}/moments/${moment}/figure`, { id, weapon }),
};

export const campaigns = {
  /** @returns {Promise<CampaignList>} */
  list: () => get("campaigns/all"),
  /** @returns {Promise<CampaignView>} */
  view: (id) => get(`campaigns/${id}`),
  /** @returns {Promise<Journal>} */
  journal: (id) => get(`campaigns/${id}/journal`),
  foundingForm: (rules) => get(`campaigns/founding/${rules}`),
  form: (id, name, subject) => get(`campaigns/${id}/forms/${name}`, { subject }),
  revise: (id, name, draft) => post(`/api/campaigns/${id}/forms/${name}/revise`, draft),
};

// Uploads a file, and returns the ticket by which a command can name it.
export async function uploadFile(kind, file, onProgress) {
  const { ticket, piece } = await libraryCommand("start-upload", { kind, name: file.name, size: file.size });
  for (let offset = 0; offset < file.size; offset += piece) {
    onProgress(offset / file.size);
    await request(`/api/library/uploads/${ticket}?offset=${offset}`, {
      method: "PUT",
      body: file.slice(offset, offset + piece),
    });
  }
  return ticket;
}

/** @returns {Promise<ExportedFile & Report>} */
export async function outcomeOf(job, onProgress) {
  for (;;) {
    /** @type {JobStatus} */
    const { share, outcome } = await get(`library/jobs/${job}`);
    if (outcome && "error" in outcome) throw new Error(outcome.error);
    if (outcome) return /** @type {any} */ (outcome);
    onProgress(share);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** @returns {Promise<FigureInspection>} */
export const inspect = (moment, id, weapon) => get(`moments/${moment}/figure`, { id, weapon });

/** @returns {Promise<DrawnOverlay>} */
export const overlay = (moment, tool, question) => get(`moments/${moment}/${tool}`, question ?? {});

/** @returns {Promise<Backdrop>} */
export const backdrop = () => get("backdrop");

/** @returns {Promise<LookView>} */
export const look = (question) => get("look", question);

export const form = (name, subject) => get(`forms/${name}`, { subject });

export const revise = (name, draft) => post(`/api/forms/${name}/revise`, draft);

export const printout = (name, draft) => urlOf(`forms/${name}/printout.pdf`, { draft: JSON.stringify(draft) });

/** @param {(view: BattleView, isFirstOfStream: boolean) => void} onView */
export function listen(onView, onConnection, onThinking) {
  let latest = null;
  subscribe("/api/events", onConnection, {
    view: (data) => onView((latest = JSON.parse(data)), true),
    changes: (data) => onView((latest = withChange(latest, JSON.parse(data))), false),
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

  function resetWatchdog() {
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
    source.addEventListener("heartbeat", resetWatchdog);
    // A stream does not say why it was refused, but a request does.
    source.addEventListener("error", ({ target }) => {
      if (target.readyState === EventSource.CLOSED) request("/api/table").catch(() => {});
    });
    for (const [name, handle] of Object.entries(handlers))
      source.addEventListener(name, ({ data }) => {
        resetWatchdog();
        onConnection(true);
        handle(data);
      });
    resetWatchdog();
  }

  document.addEventListener("visibilitychange", open);
  window.addEventListener("online", open);
  window.addEventListener("pageshow", (event) => event.persisted && open());
  open();
}
