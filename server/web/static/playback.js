// The slider that plays the record back.

import { byId } from "./dom.js";
import { momentAt } from "./server.js";

const STEP_MS = 1400;

export class Playback {
  #slider = byId("slider");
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
    byId("live").addEventListener("click", () => this.goLive());
  }

  draw(live, past) {
    this.#slider.max = live.moment;
    this.#slider.value = this.#wanted ?? live.moment;
    this.#slider.disabled = byId("play").disabled = live.moment === 0;
    byId("live").disabled = !past;
    byId("caption").textContent = past ? `Moment ${past.moment} of ${live.moment}` : live.caption;
  }

  goLive() {
    this.#pause();
    this.#wanted = null;
    this.onMoment(null);
  }

  async #seek(moment) {
    if (moment > Number(this.#slider.max) || (moment === Number(this.#slider.max) && !this.#timer))
      return this.goLive();
    this.#wanted = moment;
    try {
      const past = await momentAt(moment);
      if (this.#wanted === moment) this.onMoment(past);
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
    byId("play").textContent = "Replay";
  }
}
