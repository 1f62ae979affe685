// A picture in perspective that follows the draft, and can be turned.

import { viewRotation } from "../../display.js";
import { html, iconButton, repeating, sentence } from "../../dom.js";
import { piecePicture } from "../../server.js";
import { bearing } from "./geometry.js";

const PAUSE_MS = 150;
const [FIRST_BEARING, STEP_DEGREES, DEGREES_PER_PIXEL] = [25, 45, 0.6];
const [LEAST_WIDTH, MOST_WIDTH] = [300, 1200];

const turner = (label, name, click) => iconButton(label, name, click, repeating(label));

export class Preview {
  #piece = null;
  #fault = null;
  #bearing = 0;
  #shown = null;
  #isFetching = false;
  #heldAt = null;
  #canvas = html("canvas", {
    role: "img",
    "aria-label": "The piece in perspective",
    pointerdown: ({ pointerId, clientX }) => {
      this.#canvas.setPointerCapture(pointerId);
      this.#heldAt = clientX;
    },
    pointermove: ({ clientX }) => {
      if (this.#heldAt === null) return;
      this.#turn((this.#heldAt - clientX) * DEGREES_PER_PIXEL);
      this.#heldAt = clientX;
    },
    lostpointercapture: () => (this.#heldAt = null),
    // Chromium would take a quick drag for a fling, and swallow the next tap.
    touchmove: (event) => event.preventDefault(),
  });
  #problem = html("p", { class: "warning", role: "status", hidden: "" });

  element = html(
    "div",
    { class: "preview" },
    this.#canvas,
    turner("Turn the picture clockwise", "rotate-cw", () => this.#turn(STEP_DEGREES)),
    turner("Turn the picture anticlockwise", "rotate-ccw", () => this.#turn(-STEP_DEGREES)),
    this.#problem,
  );

  constructor() {
    new ResizeObserver(() => this.#update()).observe(this.element);
  }

  reset() {
    [this.#piece, this.#shown, this.#bearing] = [null, null, 90 * viewRotation() + FIRST_BEARING];
    this.#canvas.width = 0;
    this.#problem.hidden = true;
  }

  follow({ piece, fault }) {
    this.#fault = fault;
    this.#piece = { ...piece, name: null };
    this.#update();
  }

  // Turns it to look at a wall from outside, and a little from the right.
  face({ left, right }) {
    this.#bearing = (bearing(left, right) * 180) / Math.PI + FIRST_BEARING;
    this.#update();
  }

  #turn(degrees) {
    this.#bearing += degrees;
    this.#update();
  }

  // What it should show now, or null if it is out of sight.
  get #wanted() {
    const { clientWidth, clientHeight } = this.element;
    const pixels = Math.min(clientWidth, 1.5 * clientHeight) * devicePixelRatio;
    const width = Math.round(Math.min(Math.max(pixels, LEAST_WIDTH), MOST_WIDTH));
    return this.#piece && pixels > 0 ? { piece: this.#piece, bearing: Math.round(this.#bearing), width } : null;
  }

  // Fetches one picture at a time, with a pause before each. The last stays until the next has arrived whole.
  async #update() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#wanted && JSON.stringify(this.#wanted) !== this.#shown) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (this.#wanted) await this.#fetch(this.#wanted);
    }
    this.#isFetching = false;
  }

  async #fetch(wanted) {
    this.#shown = JSON.stringify(wanted);
    const { picture = null, message = "" } = this.#fault
      ? { message: this.#fault }
      : await piecePicture(wanted).then(
          (picture) => ({ picture }),
          (error) => error,
        );
    // Another piece has been opened meanwhile.
    if (this.#shown === null) return;
    Object.assign(this.#problem, { hidden: !message, textContent: sentence(message) });
    this.#canvas.classList.toggle("stale", !picture);
    if (!picture) return;
    Object.assign(this.#canvas, { width: picture.width, height: picture.height });
    this.#canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
  }
}
