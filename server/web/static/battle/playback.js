// The slider that plays the record back.

import { byId } from "../dom.js";
import { momentAt } from "../server.js";

const STEP_MS = 1400;

export class Playback {
  #slider = byId("slider");
  #present = 0;
  #wanted = null;
  #timer = null;

  // `onMoment` gets a past moment, or null for the present.
  constructor(onMoment, onError) {
    this.onMoment = onMoment;
    this.onError = onError;
    this.#slider.addEventListener("input", () => {
      this.#pause();
      this.#seek(this.#slider.valueAsNumber);
    });
    byId("play").addEventListener("click", () => (this.#timer ? this.#pause() : this.#play()));
  }

  draw(live, past, isWanted) {
    this.#present = live.moment;
    this.#slider.max = live.last_moment;
    this.#slider.value = this.#wanted ?? live.moment;
    byId("playback").hidden = !(isWanted || past);
  }

  goLive() {
    this.#pause();
    this.#wanted = null;
    this.onMoment(null);
  }

  async #seek(moment) {
    if (moment > Number(this.#slider.max) || (moment === this.#present && !this.#timer)) return this.goLive();
    this.#wanted = moment;
    try {
      const past = await momentAt(moment);
      if (this.#wanted !== moment) return;
      if (this.#timer && !past.caption) this.#seek(moment + 1);
      else this.onMoment(past);
    } catch (error) {
      this.goLive();
      this.onError(error);
    }
  }

  #play() {
    this.#timer = setInterval(() => this.#seek(this.#wanted + 1), STEP_MS);
    byId("play").textContent = "Pause";
    this.#seek(this.#wanted ?? 0);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Play";
  }
}
