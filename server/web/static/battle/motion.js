// Shows what has just happened as brief motion on the table: tracers, hits, misses, casualties and failed morale.

import { svg } from "../dom.js";
import { distance } from "../plan.js";
import { follows, newIn } from "./recent.js";

/** @import { BattleView, TableEvent } from "views" */

const FLIGHT_MS = 260;
const GAP_MS = 140;
const ALL_BEGUN_MS = 1200;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  /** @type {BattleView} */
  #last = null;

  constructor(layer) {
    this.layer = layer;
  }

  // Plays the events that are new since the last view. A page's first view, and one that goes back, have none.
  /** @param {BattleView} live */
  play(plan, live) {
    const last = this.#last;
    this.#last = live;
    if (!follows(last, live) || reducedMotion.matches) return this.layer.replaceChildren();
    const events = newIn("events", last, live);
    const gap = Math.min(GAP_MS, ALL_BEGUN_MS / events.length);
    events.forEach((event, turn) => this.#show(plan, event, turn * gap));
  }

  /** @param {TableEvent} event */
  #show(plan, event, delay) {
    const radius = Math.max(event.radius, 12 * plan.pixel);
    const end = event.kind === "miss" && event.fired_from ? wideOf(event, radius) : event.at;
    if (event.fired_from) this.#tracer(plan, event.fired_from, end, delay);
    if (event.kind === "unresolved") return;
    const { draw, keyframes, duration, fill = "none" } = EFFECTS[event.kind];
    const shape = svg("g", { class: `${event.kind} ${event.side}` }, draw(radius));
    this.#animate(plan.at(end, shape), shape, keyframes, { delay: delay + FLIGHT_MS, duration, fill });
  }

  #tracer(plan, start, end, delay) {
    const [from, to] = [start, end].map((point) => plan.toScreen(point));
    const length = distance(from, to);
    const streak = svg("path", { class: "tracer", d: `M0 0H${Math.min(length / 2, 70 * plan.pixel)}` });
    const degrees = (180 * Math.atan2(to[1] - from[1], to[0] - from[0])) / Math.PI;
    const travel = Math.max(length / 2, length - 70 * plan.pixel);
    const keyframes = { transform: ["translateX(0)", `translateX(${travel}px)`], opacity: [1, 1] };
    const aimed = svg("g", { transform: `translate(${from}) rotate(${degrees})` }, streak);
    this.#animate(aimed, streak, keyframes, { delay, duration: FLIGHT_MS });
  }

  #animate(element, moving, keyframes, timing) {
    this.layer.append(element);
    moving.animate(keyframes, timing).addEventListener("finish", () => element.remove());
  }
}

// Gives a place just beside the target, to the left and the right by turns.
/** @param {TableEvent} event */
function wideOf({ at, fired_from: from, number }, radius) {
  const share = ((number % 2 ? 1.8 : -1.8) * radius) / Math.max(distance(at, from), radius);
  return [at[0] - share * (at[1] - from[1]), at[1] + share * (at[0] - from[0])];
}

function star(radius) {
  const corners = Array.from({ length: 16 }, (_, corner) => {
    const [reach, angle] = [corner % 2 ? 0.5 * radius : radius, (corner * Math.PI) / 8];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  return svg("path", { d: `M${corners.join("L")}Z` });
}

const scales = (...sizes) => sizes.map((size) => `scale(${size})`);

const EFFECTS = {
  hit: {
    draw: (radius) => star(2.2 * radius),
    keyframes: { transform: scales(0.3, 1, 1.15), opacity: [1, 1, 0] },
    duration: 500,
  },
  miss: {
    draw: (r) => svg("circle", { r }),
    keyframes: { transform: scales(0.2, 1.1), opacity: [1, 0] },
    duration: 500,
  },
  // The figure has already gone from the table, so this stands in for it until its turn comes.
  casualty: {
    draw: (r) => [svg("circle", { r }), svg("path", { d: `M${-r} ${-r}L${r} ${r}M${-r} ${r}L${r} ${-r}` })],
    keyframes: { transform: scales(1, 1.5, 1.4, 0.8), opacity: [1, 1, 0.7, 0] },
    duration: 1300,
    fill: "backwards",
  },
  shaken: {
    draw: (radius) => [1.4, 1.9].map((size) => svg("circle", { r: size * radius })),
    keyframes: { transform: scales(0.8, 1.15, 0.9, 1.15, 0.9, 1.4), opacity: [1, 1, 1, 0] },
    duration: 1100,
  },
};
