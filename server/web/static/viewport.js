// Pinching and panning an SVG, and telling those from the taps and drags that are meant for what it shows.

import { distance, middleOf } from "./plan.js";

const DRAG_PIXELS = 8;
const MAX_ZOOM = 12;
const KEY_PIXELS = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4, 0: 0 };

const preventDefault = (event) => event.preventDefault();

export class Viewport {
  zoom = 1;
  #size = [1, 1];
  #margin = 0;
  #centre = [0.5, 0.5];
  #fingers = new Map();
  #press = null;
  #settling = null;

  // `on.grab(point, element)` gives nothing, to pan, or a drag's `move(point)`, `drop(point)` and `cancel()`.
  constructor(element, on) {
    this.element = element;
    this.on = on;
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#up(event));
    element.addEventListener("pointercancel", (event) => this.#up(event));
    element.addEventListener("keydown", (event) => this.#key(event) && event.preventDefault());
    // Chromium takes a quick drag for a fling, even with no scrolling, and swallows the next tap to stop it.
    // A touch stays with what it began on, even once that has been redrawn and is out of the page.
    const holdStill = (target) => target.addEventListener("touchmove", preventDefault, { passive: false });
    element.addEventListener("touchstart", ({ target }) => holdStill(target), { passive: true });
    holdStill(element);
    // A press on the cover that taps.js lays over the last tap can become a drag, but not a tap.
    element.addEventListener("covered-press", ({ detail: press, target }) => {
      holdStill(press.target);
      this.#down(press, target);
      if (this.#press) this.#press.isCovered = true;
    });
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => on.settle()).observe(element);
  }

  // Screen pixels for each unit of what is shown.
  get scale() {
    const { width, height } = this.element.getBoundingClientRect();
    const [across, down] = this.#size.map((side) => side + 2 * this.#margin);
    return Math.max(1, Math.min(width / across, height / down)) * this.zoom;
  }

  frame(size, margin) {
    if (String(size) !== String(this.#size)) this.zoom = 1;
    [this.#size, this.#margin] = [size, margin];
    this.#apply();
  }

  lookAt(centre, zoom) {
    [this.#centre, this.zoom] = [centre, Math.min(Math.max(zoom, 1), MAX_ZOOM)];
    this.#apply();
    this.on.settle();
  }

  letGo() {
    this.#press?.drag?.cancel?.();
    this.#press = null;
  }

  #apply() {
    const { width, height } = this.element.getBoundingClientRect();
    const spans = [width, height].map((pixels) => Math.max(pixels, 1) / this.scale);
    this.#centre = this.#centre.map((along, axis) => {
      const slack = Math.max(0, (this.#size[axis] - spans[axis]) / 2 + this.#margin);
      return Math.min(Math.max(along, this.#size[axis] / 2 - slack), this.#size[axis] / 2 + slack);
    });
    const corner = this.#centre.map((along, axis) => along - spans[axis] / 2);
    this.element.setAttribute("viewBox", [...corner, ...spans].join(" "));
  }

  #pointAt(pixel) {
    const point = new DOMPoint(...pixel).matrixTransform(this.element.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  // Zooms by `factor`, and pans so that what was under `from` on the screen is under `to`.
  #panAndZoom(from, to, factor) {
    const held = this.#pointAt(from);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), MAX_ZOOM);
    this.#apply();
    const under = this.#pointAt(to);
    this.#centre = this.#centre.map((along, axis) => along + held[axis] - under[axis]);
    this.#apply();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.on.settle(), 80);
  }

  #begin(from, target) {
    this.letGo();
    this.#press = { from, to: from, target, drag: this.on.grab?.(this.#pointAt(from), target), hasMoved: false };
  }

  #finish() {
    const { from, to, target, drag, hasMoved } = this.#press;
    this.#press = null;
    if (hasMoved) drag?.drop?.(this.#pointAt(to));
    else this.on.tap?.(this.#pointAt(from), target);
  }

  #down(event, target = event.target) {
    if (event.button !== 0) return;
    if (event.isPrimary) this.#fingers.clear();
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    this.element.setPointerCapture(event.pointerId);
    if (this.#fingers.size === 1) this.#begin([event.clientX, event.clientY], target);
    else this.letGo();
  }

  #move(event) {
    if (!this.#fingers.has(event.pointerId)) return;
    const [press, to, before] = [this.#press, [event.clientX, event.clientY], [...this.#fingers.values()]];
    if (press && !press.hasMoved && distance(press.from, to) < DRAG_PIXELS) return;
    const now = [...this.#fingers.set(event.pointerId, to).values()];
    if (press) Object.assign(press, { to, hasMoved: true });
    if (press?.drag) press.drag.move(this.#pointAt(to));
    else
      this.#panAndZoom(
        middleOf(before),
        middleOf(now),
        now[1] ? distance(...now) / Math.max(distance(...before), 1) : 1,
      );
  }

  #up(event) {
    if (!this.#fingers.delete(event.pointerId) || !this.#press) return;
    if (event.type !== "pointerup" || (this.#press.isCovered && !this.#press.hasMoved)) return this.letGo();
    // The tap acts now, before any click, so taps.js has to hear of it now.
    const { clientX, clientY } = event;
    if (!this.#press.hasMoved)
      this.element.dispatchEvent(new MouseEvent("viewport-tap", { bubbles: true, clientX, clientY }));
    this.#finish();
  }

  #wheel(event) {
    event.preventDefault();
    const at = [event.clientX, event.clientY];
    this.#panAndZoom(at, at, Math.exp(-event.deltaY / 400));
  }

  // Handles a key, and says whether it was used. The arrows drag whatever has the focus, and Enter drops it.
  #key({ key, shiftKey, ctrlKey, metaKey, target }) {
    if (ctrlKey || metaKey) return false;
    const box = (target.querySelector(":scope > .target") ?? target).getBoundingClientRect();
    const middle = [box.x + box.width / 2, box.y + box.height / 2];
    const isDragging = this.#press?.drag && this.#fingers.size === 0;
    if (key in ZOOM_KEYS) this.#panAndZoom(middle, middle, ZOOM_KEYS[key]);
    else if (key in ARROWS) this.#arrow(ARROWS[key], shiftKey ? 5 : 1, middle, isDragging ? null : target);
    else if (key === "Escape" && isDragging) this.letGo();
    else if (key === "Enter" || key === " ") {
      if (!isDragging) this.#begin(middle, target);
      this.#finish();
    } else return false;
    return true;
  }

  #arrow(way, steps, middle, target) {
    const moved = (from, pixels) => from.map((along, axis) => along + way[axis] * pixels);
    if (target) this.#begin(middle, target);
    const press = this.#press;
    if (!press.drag || target === this.element) {
      this.letGo();
      return this.#panAndZoom(moved(middle, 60), middle, 1);
    }
    // What is dragged may be redrawn, which would lose the focus.
    this.element.focus();
    Object.assign(press, { to: moved(press.to, KEY_PIXELS * steps), hasMoved: true });
    press.drag.move(this.#pointAt(press.to));
  }
}
