// The table on screen: draws it, and turns touches into taps and drags.

import { byId, show, svg } from "./dom.js";
import { drawGround, drawLabels, drawLines } from "./marks.js";
import { drawFigures, drawTerrain } from "./pieces.js";
import { distance, Plan } from "./plan.js";

const DRAG_PIXELS = 8;

export class Board {
  #element = byId("board");
  #plan = null;
  #shown = null;
  #touch = null;
  #frame = null;

  constructor(on) {
    this.on = on;
    this.#element.addEventListener("pointerdown", (event) => this.#press(event));
    this.#element.addEventListener("pointermove", (event) => this.#slide(event));
    this.#element.addEventListener("pointerup", (event) => this.#lift(event));
    this.#element.addEventListener("pointercancel", () => this.#letGo());
    // Chromium takes a quick drag for a fling, even with no scrolling, and swallows the next tap to stop it.
    this.#element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    this.#element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") on.tapFigure(event.target.dataset.id);
    });
    new ResizeObserver(() => this.#shown && this.draw(this.#shown)).observe(this.#element);
  }

  draw(shown) {
    const { table, badges, marks, selected, acting, chosen, frame } = (this.#shown = shown);
    const [width, height] = table.size;
    const box = this.#element.getBoundingClientRect();
    const plan = (this.#plan = new Plan(table.size, Math.max(1, Math.min(box.width / width, box.height / height))));
    this.#element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#element.classList.toggle("drawn", !frame);
    for (const id of ["edge", "mat", "picture"]) {
      byId(id).setAttribute("width", width);
      byId(id).setAttribute("height", height);
    }
    if (frame) this.#loadPicture(frame);
    const withNames = !selected;
    show(byId("terrain"), [plan, table.terrain, table.objectives, withNames && table.figures], () =>
      drawTerrain(plan, table, withNames),
    );
    show(byId("ground-marks"), [plan, marks], () => drawGround(plan, marks));
    show(byId("line-marks"), [plan, marks, chosen], () => drawLines(plan, marks, table, chosen));
    show(byId("labels"), [plan, marks, chosen, table.figures], () => drawLabels(plan, marks, table, chosen));
    drawFigures(plan, byId("figures"), { table, badges, selected, acting });
  }

  // The new picture is fetched and decoded out of sight, so that the table never flashes blank.
  async #loadPicture(frame) {
    if (frame === this.#frame) return;
    this.#frame = frame;
    const picture = new Image();
    picture.src = `/api/picture.jpg?frame=${frame}`;
    const loaded = await picture.decode().then(
      () => true,
      () => false,
    );
    if (loaded && frame === this.#frame) byId("picture").setAttribute("href", picture.src);
  }

  #pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#element.getScreenCTM().inverse());
    return this.#plan.flip([x, y]);
  }

  #press(event) {
    if (!this.#shown || !event.isPrimary || event.button !== 0) return;
    const from = this.#pointOf(event);
    // Fingers are wider than bases, so among figures that stand together take the nearest.
    const nearest = [...this.#shown.table.figures].sort((a, b) => distance(a.at, from) - distance(b.at, from))[0];
    const figure = event.target.closest(".figure") ? nearest : null;
    this.#touch = { from, figure, target: event.target.closest("[data-target]")?.dataset.target, to: null };
    this.#element.setPointerCapture(event.pointerId);
  }

  #slide(event) {
    const touch = this.#touch;
    if (!touch?.figure || !event.isPrimary || !this.#shown.canDrag) return;
    const point = this.#pointOf(event);
    if (!touch.to && distance(point, touch.from) < DRAG_PIXELS * this.#plan.pixel) return;
    const { figure } = touch;
    const plan = this.#plan;
    touch.to = point;
    byId("dragging").replaceChildren(
      svg("path", { class: "tape", d: plan.path([figure.at, point]) }),
      plan.at(
        point,
        plan.base(figure, { class: "carried" }),
        plan.text([0, -50 * plan.pixel], `${distance(figure.at, point).toFixed(1)}"`, { size: 1.3 }),
      ),
    );
  }

  #lift(event) {
    const touch = this.#touch;
    if (!touch || !event.isPrimary) return;
    this.#letGo();
    if (touch.to) this.on.drag(touch.figure.id, touch.to);
    else if (touch.figure) this.on.tapFigure(touch.figure.id);
    else if (touch.target) this.on.tapLine(touch.target);
    else this.on.tapFigure(null);
  }

  #letGo() {
    this.#touch = null;
    byId("dragging").replaceChildren();
  }
}
