// The slider, buttons and keys that move through a replay.

import { byId, html, iconButton, patch, show } from "../dom.js";
import { casualtyIndices, roundStarts } from "./steps.js";

const ICONS = {
  play: "M7 4v16l13-8Z",
  pause: "M6 4h4v16H6ZM14 4h4v16h-4Z",
  back: "M15 4l2 2-6 6 6 6-2 2-8-8Z",
  forward: "M9 4 7 6l6 6-6 6 2 2 8-8Z",
  roundBack: "M5 5h2.5v14H5ZM19 5v14L8.5 12Z",
  roundForward: "M16.5 5H19v14h-2.5ZM5 5v14l10.5-7Z",
  casualtyBack: "M8 7v10l-7-5ZM12 6l4.5 4 4.5-4 2 2-4.5 4 4.5 4-2 2-4.5-4-4.5 4-2-2 4.5-4L10 8Z",
  casualtyForward: "M16 7v10l7-5ZM3 6l4.5 4L12 6l2 2-4.5 4 4.5 4-2 2-4.5-4L3 18l-2-2 4.5-4L1 8Z",
};

export class Transport {
  #slider = byId("slider");
  #keys = {};

  // `on` has `seek(index)`, `advance()` and `togglePlay()`.
  constructor(on) {
    this.on = on;
    this.#slider.addEventListener("input", () => on.seek(this.#slider.valueAsNumber));
    addEventListener("keydown", (event) => {
      const target = /** @type {Element} */ (event.target);
      const isTaken = event.defaultPrevented || target.closest("dialog, select");
      if (isTaken || !(event.key in this.#keys) || (event.key === " " && target.closest("button, a"))) return;
      event.preventDefault();
      this.#keys[event.key]?.();
    });
  }

  load(steps) {
    this.rounds = roundStarts(steps);
    this.casualties = casualtyIndices(steps);
    this.last = steps.length - 1;
    this.#slider.max = this.last;
    const noted = [...steps.keys()].filter((index) => steps[index].notes.length + steps[index].snapshots.length > 0);
    const mark = (kind) => (index) => {
      const element = html("i", { class: kind });
      element.style.left = `${(100 * index) / Math.max(1, this.last)}%`;
      return element;
    };
    show(byId("milestones"), [this.rounds, this.casualties, noted, this.last], () => [
      noted.map(mark("noted")),
      this.rounds.map(mark("round")),
      this.casualties.map(mark("casualty")),
    ]);
  }

  draw(index, heading, isPlaying) {
    const { on } = this;
    this.#slider.value = index;
    this.#slider.setAttribute("aria-valuetext", `${heading}, step ${index} of ${this.last}`);
    const jump = (target) => (target === undefined ? null : () => on.seek(target));
    const before = (indices) => jump(indices.findLast((each) => each < index));
    const after = (indices) => jump(indices.find((each) => each > index));
    const controls = [
      ["Last casualty", ICONS.casualtyBack, before(this.casualties)],
      ["Back a round", ICONS.roundBack, before(this.rounds), "PageUp"],
      ["Back a step", ICONS.back, jump(index > 0 ? index - 1 : undefined), "ArrowLeft"],
      [isPlaying ? "Pause" : "Play", isPlaying ? ICONS.pause : ICONS.play, on.togglePlay, " "],
      ["On a step", ICONS.forward, index < this.last && on.advance, "ArrowRight"],
      ["On a round", ICONS.roundForward, after([...this.rounds, this.last]), "PageDown"],
      ["Next casualty", ICONS.casualtyForward, after(this.casualties)],
    ];
    this.#keys = Object.fromEntries(controls.map(([, , run, key]) => [key, run || null]));
    const control = ([label, icon, run]) =>
      iconButton(label, icon, () => run && run(), {
        disabled: run ? null : "",
        "data-repeats": run === on.togglePlay ? null : "",
      });
    patch(byId("transport"), controls.map(control));
  }
}
