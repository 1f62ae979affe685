// Draws the picture beside a step: the camera's own picture, the straightened table, or a drawing.

import { show, svg } from "../../dom.js";
import { fileUrl } from "../../server.js";
import { Stage, tablePicture } from "../../stage.js";
import { legible } from "./drawings.js";

/** @import { SetupView } from "views" */

const WIDTH = 40;

export class Scene {
  // The present step's `grab` and `tap`, with points as shares of the camera's picture.
  #touch = {};
  #size = [1, 1];

  constructor(redraw) {
    const inShares = (handle) => (point, element) =>
      handle?.([point[0] / this.#size[0], 1 - point[1] / this.#size[1]], element);
    const grab = inShares((share, element) => {
      const drag = this.#touch.grab?.(share, element);
      return drag && { move: inShares(drag.move) };
    });
    const tap = inShares((share) => {
      this.#touch.tap?.(share);
      redraw();
    });
    this.stage = new Stage("The camera's view", ["marks"], { redraw, grab, tap });
  }

  // Shows the camera's picture. `draw` gets the plan, and a function from shares of the picture to the plan's points.
  /** @param {SetupView} view @param {[number, number]} size */
  showCamera(view, [width, height], inputs, draw, touch = {}) {
    const size = (this.#size = [WIDTH, (WIDTH * height) / width]);
    const query = view.camera.is_live ? { v: `${view.edition}-${view.frames_read}` } : { v: view.edition, whole: true };
    const plan = this.#frame(size, fileUrl("camera.jpg", query), touch.grab ? 2 : 0, touch);
    this.#draw(plan, inputs, () => draw(plan, ([x, y]) => [x * size[0], (1 - y) * size[1]]));
  }

  /** @param {SetupView} view */
  showTable(view, inputs = [], draw = null) {
    const margin = Math.max(...view.size) / 14;
    const plan = this.#frame(view.size, tablePicture(view.camera, { hasTags: true }), margin);
    const edge = () => plan.text([view.size[0] / 2, view.size[1] + margin / 2], "Your edge", legible(plan));
    this.#draw(plan, inputs, () => [edge(), draw?.(plan)]);
  }

  // Shows a drawing on a sheet of this size. `draw` works in screen directions.
  showDrawing(size, inputs, draw) {
    const plan = this.#frame(size, null, 1);
    this.stage.element.classList.add("sheet");
    this.#draw(plan, inputs, () => svg("g", { class: "drawing" }, draw(plan)));
  }

  #frame(size, picture, margin, touch = {}) {
    this.#touch = touch;
    this.stage.element.classList.remove("sheet");
    return this.stage.frame(size, picture, { turn: 0, margin });
  }

  #draw(plan, inputs, build) {
    show(this.stage.layers.marks, [location.hash, plan, inputs], build);
  }
}
