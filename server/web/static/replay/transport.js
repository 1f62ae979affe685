// The slider, buttons and keys that move through a replay.

import { byId, html, iconButton, patch, show } from "../dom.js";
import { casualtyIndices, roundStarts } from "./steps.js";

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
      ["Last casualty", "step-back", before(this.casualties)],
      ["Back a round", "skip-back", before(this.rounds), "PageUp"],
      ["Back a step", "chevron-left", jump(index > 0 ? index - 1 : undefined), "ArrowLeft"],
      [isPlaying ? "Pause" : "Play", isPlaying ? "pause" : "play", on.togglePlay, " "],
      ["On a step", "chevron-right", index < this.last && on.advance, "ArrowRight"],
      ["On a round", "skip-forward", after([...this.rounds, this.last]), "PageDown"],
      ["Next casualty", "step-forward", after(this.casualties)],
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
