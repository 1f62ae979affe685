// A table, or a camera's whole picture, that can be pinched and panned, with layers to draw on.

import { fontLoaded } from "./captions.js";
import { viewRotation } from "./display.js";
import { button, html, svg } from "./dom.js";
import { Plan } from "./plan.js";
import { patterns } from "./textures.js";
import { Viewport } from "./viewport.js";

export class Stage {
  plan = null;
  #viewport;
  #wantedSrc = null;
  #isLoading = false;
  #mat = svg("rect", { id: "mat" });
  #grid = svg("rect", { id: "grid-lines" });
  #edge = svg("rect");
  #picture = svg("image", { id: "picture", preserveAspectRatio: "none" });
  #whole = button("Show it all", () => this.showAll(), { class: "whole", hidden: "" });

  // `on` has `redraw()`, and `grab` and `tap` as for a Viewport but with points on the table.
  constructor(label, layers, on) {
    this.layers = Object.fromEntries(layers.map((id) => [id, svg("g", { id })]));
    const defs = svg("defs", {}, svg("clipPath", { id: "table-edge" }, this.#edge), patterns());
    const attributes = { id: "board", role: "group", tabindex: 0, "aria-label": label };
    this.svg = svg("svg", attributes, defs, this.#mat, this.#grid, this.#picture, Object.values(this.layers));
    this.element = html("div", { class: "stage" }, this.svg, this.#whole);

    const onTable = (handle) => (point, target) => this.plan && handle?.(this.plan.toTable(point), target);
    const grab = onTable((point, target) => {
      const drag = on.grab?.(point, target);
      return drag && { ...drag, move: onTable(drag.move), drop: onTable(drag.drop) };
    });
    const settle = () => this.plan && on.redraw();
    this.#viewport = new Viewport(this.svg, { grab, tap: onTable(on.tap), settle });
    addEventListener("display-change", settle);
    fontLoaded.then(settle);
  }

  // Fits the stage to a table, and gives the plan to draw by. With no picture, the table is a grid.
  frame(size, picture, { turn = viewRotation(), margin = 0 } = {}) {
    const [width, height] = turn % 2 ? [size[1], size[0]] : size;
    this.#viewport.frame([width, height], margin);
    this.plan = new Plan(size, this.#viewport.scale, turn);
    for (const rect of [this.#mat, this.#grid, this.#edge]) setAll(rect, { width, height });
    const upright = `${this.plan.transform} matrix(1 0 0 -1 0 ${size[1]})`;
    setAll(this.#picture, { width: size[0], height: size[1], transform: upright });
    this.element.classList.toggle("drawn", !picture);
    this.#whole.hidden = this.#viewport.zoom === 1;
    this.plan.view = this.#boxOf(this.svg);
    this.plan.covered = this.#whole.hidden ? [] : [this.#boxOf(this.#whole)];
    this.#load(picture);
    return this.plan;
  }

  closeIn(at, span) {
    const { width, height } = this.svg.getBoundingClientRect();
    const scale = this.#viewport.scale / this.#viewport.zoom;
    this.#viewport.lookAt(this.plan.toScreen(at), Math.min(width, height) / span / scale);
  }

  showAll() {
    this.#viewport.lookAt([0, 0], 1);
  }

  letGo() {
    this.#viewport.letGo();
  }

  // Gives the box that an element takes up on the plan.
  #boxOf(element) {
    const [all, { x, y, width, height }] = [this.svg, element].map((each) => each.getBoundingClientRect());
    const [corner, { pixel }] = [this.svg.viewBox.baseVal, this.plan];
    const at = [corner.x + (x - all.x + width / 2) * pixel, corner.y + (y - all.y + height / 2) * pixel];
    return { at, width: width * pixel, height: height * pixel };
  }

  // Loads pictures one at a time and out of sight, so that the table never flashes blank or falls behind.
  async #load(src) {
    const isNew = src !== this.#wantedSrc;
    this.#wantedSrc = src;
    if (!src) this.#picture.removeAttribute("href");
    if (!src || !isNew || this.#isLoading) return;
    this.#isLoading = true;
    for (let shown = null; this.#wantedSrc && this.#wantedSrc !== shown;) {
      const picture = Object.assign(new Image(), { src: (shown = this.#wantedSrc) });
      // A busy browser can refuse to decode ahead a picture that has arrived whole.
      await picture.decode().catch(() => {});
      if (this.#wantedSrc && picture.naturalWidth) this.#picture.setAttribute("href", picture.src);
    }
    this.#isLoading = false;
  }
}

function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export const tablePicture = (camera, { hasTags = false } = {}) =>
  camera?.frame ? `/api/picture.jpg?frame=${camera.frame}${hasTags ? "&tags" : ""}` : null;
