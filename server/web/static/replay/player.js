// Plays a battle back. It needs no server, so the same one goes into an exported page.

import { Board } from "../battle/board.js";
import { drawCard } from "../battle/card.js";
import { Lookup } from "../battle/lookup.js";
import { linesOf } from "../battle/marks.js";
import { button, byId, patch, show } from "../dom.js";
import { notesOn } from "../pieces.js";
import { reelOf, routesOf } from "./reel.js";
import { outcomesOf, rangesFrom, trailsOf } from "./scene.js";
import { drawStory } from "./story.js";
import { openSummary } from "./summary.js";
import { Transport } from "./transport.js";

const SPEEDS = [1, 2, 4, 0.5];
const GLIDE_MS = 700;
const isStill = matchMedia("(prefers-reduced-motion: reduce)");
const unfocused = { selected: null, weapon: null, target: null };

const readingMs = ({ lines, notes, snapshots }) =>
  Math.min(7000, 800 + 22 * [...lines, ...notes.map(({ text }) => text)].join("").length + 2000 * snapshots.length);

export class Player {
  #view = { ...unfocused, step: 0, speed: 1, isPlaying: false, isGliding: false, hasPhotos: true, tool: null };
  #timer = null;
  #glides = [];
  #inspection = new Lookup(
    () => this.#update(),
    () => this.#update(),
  );

  #on = {
    seek: (step) => this.#show(step, { isPlaying: false }),
    advance: () => this.#show(this.#view.step + 1, { isPlaying: false, isGliding: true }),
    togglePlay: () => {
      const { isPlaying, step } = this.#view;
      if (isPlaying) this.#on.seek(step);
      else if (step === this.#reel.length - 1) this.#show(0, { isPlaying: true });
      else this.#show(step + 1, { isPlaying: true, isGliding: true });
    },
    select: (selected) => this.#update({ ...unfocused, selected }),
    tapFigure: (id) =>
      this.#show(this.#view.step, { ...unfocused, selected: id === this.#view.selected ? null : id, isPlaying: false }),
    tapLine: (target) => this.#update({ target: target === this.#view.target ? null : target }),
    tapPoint: () => false,
    pickWeapon: (weapon) => this.#update({ weapon }),
  };

  #board = new Board(this.#on);
  #transport = new Transport(this.#on);
  #reel = [];

  // With a server there is more: `inspect(moment, figure, weapon)`, `remove(kind, id)` and `tools()`.
  constructor(programme, extras = {}) {
    this.extras = extras;
    this.load(programme);
  }

  get beat() {
    return this.#reel[this.#view.step];
  }

  load(programme, step = this.#view.step) {
    [this.programme, this.#reel] = [programme, reelOf(programme)];
    this.#transport.load(this.#reel);
    this.#on.seek(Math.min(step, this.#reel.length - 1));
  }

  hold() {
    this.#on.seek(this.#view.step);
  }

  #show(step, { isGliding, ...changes }) {
    clearTimeout(this.#timer);
    this.#glides.forEach((glide) => glide.cancel());
    const beat = this.#reel[step];
    const duration = isGliding && beat.moves.length > 0 && !isStill.matches ? GLIDE_MS / this.#view.speed : 0;
    const isPlaying = changes.isPlaying && step < this.#reel.length - 1;
    this.#update({ ...changes, ...(isPlaying && unfocused), step, isPlaying, isGliding: duration > 0 });
    this.#glides = duration ? this.#board.glide(routesOf(beat), duration) : [];
    if (this.#view.hasPhotos && this.#reel[step + 1]?.photo) new Image().src = this.#reel[step + 1].photo;
    const next = () => this.#show(step + 1, { isPlaying: true, isGliding: true });
    this.#timer = setTimeout(() => {
      if (duration) this.#update({ isGliding: false });
      if (isPlaying) this.#timer = setTimeout(next, readingMs(beat) / this.#view.speed);
    }, duration);
  }

  #update(changes = {}) {
    const view = Object.assign(this.#view, changes);
    const { beat, programme } = this;
    const figure = beat.table.figures.find(({ id }) => id === view.selected);
    const ask = () => this.extras.inspect(beat.moment, figure.id, view.weapon);
    this.#inspection.want(this.extras.inspect && figure?.id, [beat.moment, view.weapon], ask);
    const inspection = this.#inspection.value;
    this.#drawTable(figure && (inspection?.marks ?? rangesFrom(figure, beat.table)));

    document.body.dataset.step = view.step;
    byId("heading").textContent = beat.heading.replace(" · ", "\n");
    byId("title").textContent = [programme.title, programme.played].filter(Boolean).join(" · ");
    const chosenLine = linesOf(inspection?.marks ?? []).find(({ target }) => target === view.target);
    show(byId("figure"), [inspection, view.target], () =>
      inspection
        ? drawCard(
            { figure, table: beat.table, notes: notesOn(figure, figure.badges), inspection, chosenLine },
            this.#on,
          )
        : null,
    );
    drawStory(beat, beat === this.#reel.at(-1) && programme.outcome, this.extras.remove);
    this.#transport.draw(view.step, beat.heading, view.isPlaying);
    patch(byId("tools"), [this.#tools(), this.extras.tools?.()]);
  }

  // While figures glide, those that are about to fall still stand, on the photo from before.
  #drawTable(measurements) {
    const { step, isGliding, hasPhotos, tool, selected, target } = this.#view;
    const { beat } = this;
    const figures = [...beat.table.figures, ...(isGliding ? beat.casualties : [])];
    this.#board.draw({
      table: { ...beat.table, figures },
      badges: Object.fromEntries(figures.map(({ id, badges }) => [id, badges])),
      captions: Object.fromEntries(figures.map(({ id, caption }) => [id, caption])),
      marks: measurements ?? [...trailsOf(beat), ...(isGliding ? [] : outcomesOf(beat))],
      picture: hasPhotos ? this.#reel[isGliding ? step - 1 : step].photo : null,
      acting: beat.actor,
      chosen: target,
      selected,
      tool,
    });
  }

  #tools() {
    const { speed, hasPhotos, tool } = this.#view;
    const faster = () => this.#update({ speed: SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length] });
    const measure = () => this.#show(this.#view.step, { tool: tool ? null : "ruler", isPlaying: false });
    return [
      button(`${speed}×`, faster, { "aria-label": `Speed: ${speed}×` }),
      this.programme.photos.length > 0 &&
        button("Photos", () => this.#update({ hasPhotos: !hasPhotos }), { "aria-pressed": hasPhotos }),
      button(tool ? "Drag to measure" : "Ruler", measure, { "aria-pressed": tool === "ruler" }),
      button("Summary", () => openSummary(this.programme)),
    ];
  }
}
