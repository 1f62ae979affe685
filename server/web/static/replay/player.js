// Plays a battle back. It needs no server, so the same one goes into an exported page.

import { Board } from "../battle/board.js";
import { drawCard } from "../battle/card.js";
import { Lookup } from "../battle/lookup.js";
import { button, byId, patch, show } from "../dom.js";
import { rangesFrom } from "./ranges.js";
import { routesOf, stepsOf } from "./steps.js";
import { drawStory } from "./story.js";
import { openSummary } from "./summary.js";
import { Transport } from "./transport.js";

/** @import { Playback } from "views" */

const SPEEDS = [1, 2, 4, 0.5];
const GLIDE_MS = 700;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const unfocused = { selected: null, weapon: null, target: null };

const readingMs = ({ lines, notes, snapshots }) =>
  Math.min(7000, 800 + 22 * [...lines, ...notes.map(({ text }) => text)].join("").length + 2000 * snapshots.length);

export class Player {
  #view = { ...unfocused, index: 0, speed: 1, isPlaying: false, isGliding: false, hasPhotos: true, tool: null };
  #timer = null;
  #glides = [];
  #inspection = new Lookup(
    () => this.#update(),
    () => this.#update(),
  );

  #on = {
    seek: (index) => this.#show(index, { isPlaying: false }),
    advance: () => this.#show(this.#view.index + 1, { isPlaying: false, isGliding: true }),
    togglePlay: () => {
      const { isPlaying, index } = this.#view;
      if (isPlaying) this.#on.seek(index);
      else if (index === this.#steps.length - 1) this.#show(0, { isPlaying: true });
      else this.#show(index + 1, { isPlaying: true, isGliding: true });
    },
    select: (selected) => this.#update({ ...unfocused, selected }),
    tapFigure: (id) =>
      this.#show(this.#view.index, {
        ...unfocused,
        selected: id === this.#view.selected ? null : id,
        isPlaying: false,
      }),
    tapLine: (target) => this.#update({ target: target === this.#view.target ? null : target }),
    tapPoint: () => false,
    pickWeapon: (weapon) => this.#update({ weapon }),
  };

  #board = new Board(this.#on);
  #transport = new Transport(this.#on);
  /** @type {ReturnType<typeof stepsOf>} */
  #steps = [];

  // With a server, `extras` has `inspect(moment, figure, weapon)` and `remove(kind, id)`.
  constructor(playback, extras = {}) {
    this.extras = extras;
    this.load(playback);
  }

  get step() {
    return this.#steps[this.#view.index];
  }

  /** @param {Playback} playback */
  load(playback, index = this.#view.index) {
    this.playback = playback;
    this.#steps = stepsOf(playback);
    this.#transport.load(this.#steps);
    this.#on.seek(Math.min(index, this.#steps.length - 1));
  }

  pause() {
    this.#on.seek(this.#view.index);
  }

  #show(index, { isGliding = false, ...changes }) {
    clearTimeout(this.#timer);
    this.#glides.forEach((glide) => glide.cancel());
    const step = this.#steps[index];
    const duration = isGliding && step.moves.length > 0 && !reducedMotion.matches ? GLIDE_MS / this.#view.speed : 0;
    const isPlaying = changes.isPlaying && index < this.#steps.length - 1;
    this.#update({ ...changes, ...(isPlaying && unfocused), index, isPlaying, isGliding: duration > 0 });
    this.#glides = duration ? this.#board.glide(routesOf(step), duration) : [];
    if (this.#view.hasPhotos && this.#steps[index + 1]?.photoUrl) new Image().src = this.#steps[index + 1].photoUrl;
    const next = () => this.#show(index + 1, { isPlaying: true, isGliding: true });
    this.#timer = setTimeout(() => {
      if (duration) this.#update({ isGliding: false });
      if (isPlaying) this.#timer = setTimeout(next, readingMs(step) / this.#view.speed);
    }, duration);
  }

  #update(changes = {}) {
    const view = Object.assign(this.#view, changes);
    const { step, playback } = this;
    const { figures } = step.displayList;
    const figure = figures.find(({ id }) => id === view.selected);
    const ask = () => this.extras.inspect(step.moment, figure.id, view.weapon);
    this.#inspection.want(this.extras.inspect && figure?.id, [step.moment, view.weapon], ask);
    const inspection = this.#inspection.value;
    this.#drawTable(figure && (inspection?.drawings ?? rangesFrom(figure, figures, playback.range_line)));

    document.body.dataset.step = String(view.index);
    byId("heading").textContent = step.heading;
    byId("title").textContent = [playback.title, playback.played].filter(Boolean).join(" · ");
    show(
      byId("figure"),
      [inspection, view.target],
      () => inspection && drawCard({ figure, figures, inspection, status: null, target: view.target }, this.#on),
    );
    drawStory(step, step === this.#steps.at(-1) && playback.outcome, this.extras.remove);
    this.#transport.draw(view.index, step.heading, view.isPlaying);
    patch(byId("tools"), this.#tools());
  }

  // Draws the board. While figures glide, those that are about to fall still stand, on the photo from before.
  #drawTable(measurements) {
    const { index, isGliding, hasPhotos, tool, selected, target } = this.#view;
    const { step } = this;
    const figures = [...step.displayList.figures, ...(isGliding ? step.casualties : [])];
    this.#board.draw({
      size: this.playback.size,
      displayList: { ...step.displayList, figures },
      marks: measurements ?? [...step.arrows, ...(isGliding ? [] : step.outcomes)],
      picture: hasPhotos ? this.#steps[isGliding ? index - 1 : index].photoUrl : null,
      acting: step.actor,
      chosen: target,
      selected,
      tool,
    });
  }

  #tools() {
    const { speed, hasPhotos, tool } = this.#view;
    const faster = () => this.#update({ speed: SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length] });
    const measure = () => this.#show(this.#view.index, { tool: tool ? null : "ruler", isPlaying: false });
    return [
      button(`${speed}×`, faster, { "aria-label": `Speed: ${speed}×` }),
      this.playback.photos.length > 0 &&
        button("Photos", () => this.#update({ hasPhotos: !hasPhotos }), { "aria-pressed": hasPhotos }),
      button(tool ? "Drag to measure" : "Ruler", measure, { "aria-pressed": tool === "ruler" }),
      button("Summary", () => openSummary(this.playback)),
    ];
  }
}
