// Frames a square of a photo by dragging, pinching, a slider or the arrow keys.

import { html } from "./dom.js";

const SIDE = 720;
const MAX_ZOOM = 6;
const KEY_STEP = 0.05;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Cropper {
  /** @param {ImageBitmap} photo */
  constructor(photo) {
    this.photo = photo;
    // The middle of the square, in the photo's pixels.
    [this.x, this.y, this.zoom] = [photo.width / 2, photo.height / 2, 1];
    this.fingers = new Map();
    const lift = ({ pointerId }) => this.fingers.delete(pointerId);
    this.canvas = html("canvas", {
      width: SIDE,
      height: SIDE,
      tabindex: 0,
      role: "img",
      "aria-label": "The framed photo. The arrow keys move it.",
      pointerdown: (event) => this.press(event),
      pointermove: (event) => this.drag(event),
      pointerup: lift,
      pointercancel: lift,
      keydown: (event) => this.nudge(event),
    });
    const input = ({ target }) => this.move(0, 0, target.valueAsNumber);
    this.slider = html("input", { type: "range", min: 1, max: MAX_ZOOM, step: 0.01, "aria-label": "Zoom", input });
    this.elements = [this.canvas, this.slider];
    this.move(0, 0, 1);
  }

  get side() {
    return Math.min(this.photo.width, this.photo.height) / this.zoom;
  }

  press({ pointerId, clientX, clientY }) {
    this.canvas.setPointerCapture(pointerId);
    this.fingers.set(pointerId, [clientX, clientY]);
  }

  drag({ pointerId, clientX, clientY }) {
    if (!this.fingers.has(pointerId)) return;
    const [[x, y], spread] = [this.fingers.get(pointerId), this.spread()];
    this.fingers.set(pointerId, [clientX, clientY]);
    const across = this.canvas.clientWidth * this.fingers.size;
    this.move((clientX - x) / across, (clientY - y) / across, (this.zoom * this.spread()) / spread);
  }

  // Returns the distance between the first two fingers, or 1 if there is only one.
  spread() {
    const [first, second = first] = this.fingers.values();
    return Math.hypot(first[0] - second[0], first[1] - second[1]) || 1;
  }

  nudge(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key];
    this.move(right * KEY_STEP, down * KEY_STEP, this.zoom);
  }

  // Moves the photo by shares of the square's side. The square never leaves the photo.
  move(right, down, zoom) {
    this.slider.value = this.zoom = clamp(zoom, 1, MAX_ZOOM);
    const { side, photo } = this;
    this.x = clamp(this.x - right * side, side / 2, photo.width - side / 2);
    this.y = clamp(this.y - down * side, side / 2, photo.height - side / 2);
    const pen = this.canvas.getContext("2d");
    pen.imageSmoothingQuality = "high";
    pen.drawImage(photo, this.x - side / 2, this.y - side / 2, side, side, 0, 0, SIDE, SIDE);
  }

  async file() {
    const jpeg = await new Promise((resolve) => this.canvas.toBlob(resolve, "image/jpeg", 0.95));
    return new File([jpeg], "portrait.jpg");
  }
}
