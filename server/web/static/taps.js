// Makes a double tap act once, on every page and every kind of control.
//
// After a tap, an invisible cover lies under the finger: for a moment, for as long as the tap's command is running,
// and for another moment whenever a new control appears there. A control with `data-repeats`, such as a counter,
// counts every tap and is not covered. A drag on the table may start through the cover.

import { html } from "./dom.js";

const MOMENT_MS = 350;
const WATCH_MS = 2000;
const CONTROLS = "button, a, label, summary";
// A double tap selects a word in these, or drags a thumb.
const UNGUARDED = 'textarea, select, input:not([type="checkbox"], [type="file"])';
const STORAGE_KEY = "last-tap";

const cover = html("div", { id: "tap-cover", mousedown: (event) => event.preventDefault() });
let tap = null;
let running = 0;

// Keeps the last tap's place covered until the promise has settled.
export function whileRunning(promise) {
  running += 1;
  return promise.finally(() => (running -= 1));
}

const elementAt = ({ x, y }) => document.elementsFromPoint(x, y).find((element) => element !== cover);

const controlAt = (place) => elementAt(place)?.closest(CONTROLS) ?? null;

const repeatingName = (control) => (control?.hasAttribute("data-repeats") ? control.getAttribute("aria-label") : null);

function guard(x, y, control) {
  const now = performance.now();
  if (!tap) requestAnimationFrame(watch);
  tap = { x, y, control, repeats: repeatingName(control), coverUntil: now + MOMENT_MS, watchUntil: now + WATCH_MS };
  placeCover(now);
}

function watch() {
  const [now, control] = [performance.now(), controlAt(tap)];
  if (control && control !== tap.control) tap.coverUntil = now + MOMENT_MS;
  if (running > 0) tap.watchUntil = now + WATCH_MS;
  tap.control = control;
  placeCover(now);
  if (now < Math.max(tap.watchUntil, tap.coverUntil)) requestAnimationFrame(watch);
  else tap = null;
}

function placeCover(now) {
  const isRepeating = tap.repeats !== null && tap.repeats === repeatingName(tap.control);
  if (isRepeating || (running === 0 && now >= tap.coverUntil)) return cover.remove();
  Object.assign(cover.style, { left: `${tap.x}px`, top: `${tap.y}px` });
  // Nothing outside a modal dialog can lie over it, and the last one is on top.
  const host = [...document.querySelectorAll("dialog[open]")].pop() ?? document.body;
  if (cover.parentNode !== host) host.append(cover);
}

/** @param {MouseEvent & { target: Element }} event */
function onTap({ target, clientX, clientY }) {
  if (target !== cover && !target.matches(UNGUARDED)) guard(clientX, clientY, target.closest(CONTROLS));
}

// Passes a press on the cover to what lies under it.
// A touch elsewhere ends the double tap, so the controls that it scrolls past are not taken for new ones.
function onPress(event) {
  if (event.target === cover)
    elementAt(event)?.dispatchEvent(new CustomEvent("covered-press", { bubbles: true, detail: event }));
  else if (tap) tap.watchUntil = 0;
}

addEventListener("pointerdown", onPress, { capture: true });
// A click from the keyboard has no `detail`, and no place.
addEventListener("click", (/** @type {any} */ event) => event.detail > 0 && onTap(event), { capture: true });
addEventListener("viewport-tap", onTap);

// Keeps the cover over a change of page, as the second tap on a link may land on the next one.
export function guardAcrossPages() {
  addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(tap && [tap.x, tap.y])));
  const placeOnLastPage = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (placeOnLastPage) guard(...placeOnLastPage, null);
}
