// Requests to the server, and the live stream from it.

const SILENCE_MS = 7000;
const PATIENCE_MS = 40000;
const POLL_MS = 250;

async function request(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch {
    throw new Error("Tablesight is not answering.");
  }
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

const post = (path, fields) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) });

export const act = (name, fields) => post(`/api/actions/${name}`, fields);

export const errand = (name, fields = {}) => post(`/api/workshop/errands/${name}`, fields);

export const view = (name) => request(`/api/workshop/views/${name}`);

export const workshopFile = (name, query = {}) => `/api/workshop/${name}?${new URLSearchParams(query)}`;

// fetch cannot say how much has been sent.
export const upload = (kind, file, onProgress) =>
  new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    sending.open("POST", workshopFile("uploads", { kind, name: file.name }));
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    sending.onloadend = () => {
      const refusal = sending.response?.error ?? `${file.name} could not be sent. Is it over 100 MB?`;
      if (sending.status === 200) resolve(sending.response);
      else reject(new Error(refusal));
    };
    sending.send(file);
  });

export const fromLibrary = (path, query = {}) => request(`/api/library/${path}?${new URLSearchParams(query)}`);

export const askLibrary = (name, fields = {}) => post(`/api/library/requests/${name}`, fields);

// Gives the ticket by which a request can name the file.
export async function sendToLibrary(kind, file, onProgress) {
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

// After a tablet has slept, its stream can look open and be dead. So silence reopens it, as does waking.
export function listen(onView, onConnection) {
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
    source = new EventSource("/api/events");
    source.addEventListener("heartbeat", heard);
    source.addEventListener("view", (event) => {
      heard();
      onConnection(true);
      onView(JSON.parse(event.data));
    });
    heard();
  }

  document.addEventListener("visibilitychange", open);
  window.addEventListener("pageshow", (event) => event.persisted && open());
  open();
}
