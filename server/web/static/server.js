// Requests to the server, and the live stream from it.

const SILENCE_MS = 7000;

async function request(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(20000) });
  } catch {
    throw new Error("Tablesight is not answering.");
  }
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const act = (name, fields) =>
  request(`/api/actions/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  });

export const momentAt = (moment) => request(`/api/moments/${moment}`);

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
