// The table on screen: draws it, and turns touches into taps and drags.

import { byId, show, svg } from "./dom.js";
import { drawGround, drawLabels, drawLines } from "./marks.js";
import { drawFigures, drawLoose, drawTerrain } from "./pieces.js";
import { distance, Plan, reachOf } from "./plan.js";

const DRAG_PIXELS = 8;
const ASTRAY = 0.5;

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
    if (shown.tool !== this.#shown?.tool) this.#letGo();
    const { table, badges, marks, selected, chosen, live } = (this.#shown = shown);
    const frame = live?.camera?.frame;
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
    show(byId("terrain"), [plan, table.terrain, withNames && table.figures], () => drawTerrain(plan, table, withNames));
    show(byId("ground-marks"), [plan, marks], () => drawGround(plan, marks));
    show(byId("line-marks"), [plan, marks, chosen, table.figures.length], () => drawLines(plan, marks, table, chosen));
    show(byId("labels"), [plan, marks, chosen, table.figures], () => drawLabels(plan, marks, table, chosen));
    const loose = live ? looseMiniatures(live) : [];
    show(byId("loose"), [plan, table.objectives, loose], () => drawLoose(plan, table.objectives, loose));
    const ready = live?.standing.is_setting_up || live?.standing.round === 0 ? [] : (live?.prompt.movers ?? []);
    drawFigures(plan, byId("figures"), { table, badges, selected, acting: live?.prompt.figure, ready });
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
    const nearest = event.target.closest(".figure") ? this.#nearest(from) : null;
    const { live } = this.#shown;
    const isNearer = ({ id, at }) => id && distance(at, from) < distance(nearest.at, from);
    const loose = nearest && live?.camera?.simulated && looseMiniatures(live).find(isNearer);
    const figure = loose ? null : nearest;
    const target = event.target.closest("[data-target]")?.dataset.target;
    this.#touch = {
      from,
      figure,
      target,
      load: loose ? { miniature: loose.id } : this.#loadAt(event.target, figure),
      to: null,
    };
    this.#element.setPointerCapture(event.pointerId);
  }

  // Fingers are wider than bases, so among figures that stand together take the nearest.
  #nearest(point) {
    return [...this.#shown.table.figures].sort((a, b) => distance(a.at, point) - distance(b.at, point))[0];
  }

  // What a drag from here would carry. On the simulated table that is the miniature, if the camera can see it.
  #loadAt(element, figure) {
    const { live, tool } = this.#shown;
    if (!live) return null;
    if (tool === "what-if") return figure && { figure: figure.id };
    const { objective, miniature } = element.closest("[data-objective], [data-miniature]")?.dataset ?? {};
    const isSimulated = live.camera?.simulated;
    if (figure)
      return isSimulated && live.figures[figure.id].is_watched
        ? { miniature: figure.miniature }
        : { figure: figure.id };
    return objective ? { objective } : miniature && isSimulated ? { miniature } : null;
  }

  #slide(event) {
    const touch = this.#touch;
    const isMeasuring = this.#shown?.tool === "ruler";
    if (!touch || !event.isPrimary || !(touch.load || isMeasuring)) return;
    const point = this.#pointOf(event);
    const plan = this.#plan;
    if (!touch.to && distance(point, touch.from) < DRAG_PIXELS * plan.pixel) return;
    touch.to = point;
    const ends = isMeasuring ? this.#edgeToEdge(touch.from, point) : [touch.figure?.at ?? touch.from, point];
    byId("dragging").replaceChildren(
      svg("path", { class: "tape", d: plan.path(ends) }),
      plan.at(
        ends[1],
        !isMeasuring && plan.base(touch.figure ?? { base_mm: 25 }, { class: "carried" }),
        plan.text([0, -50 * plan.pixel], `${distance(...ends).toFixed(1)}"`, { size: 1.3 }),
      ),
    );
  }

  #edgeToEdge(...points) {
    const figures = points.map((point) => {
      const figure = this.#nearest(point);
      return figure && distance(figure.at, point) <= reachOf(figure) ? figure : null;
    });
    const centres = points.map((point, end) => figures[end]?.at ?? point);
    return centres.map((centre, end) => {
      const share = figures[end] ? reachOf(figures[end]) / Math.max(distance(...centres), reachOf(figures[end])) : 0;
      return centre.map((along, axis) => along + share * (centres[1 - end][axis] - along));
    });
  }

  #lift(event) {
    const touch = this.#touch;
    if (!touch || !event.isPrimary) return;
    // A measurement stays on the table until the next one.
    if (this.#shown.tool === "ruler") return (this.#touch = null);
    this.#letGo();
    if (touch.to) this.on.drag(touch.load, touch.to);
    else if (this.on.tapPoint(touch.from, Boolean(touch.figure))) return;
    else if (touch.figure) this.on.tapFigure(touch.figure.id);
    else if (touch.target) this.on.tapLine(touch.target);
    else this.on.select(null);
  }

  #letGo() {
    this.#touch = null;
    byId("dragging").replaceChildren();
  }
}

// Those that are spare, and those whose figures the game has moved.
function looseMiniatures({ spares, figures, table, removed }) {
  const strays = table.figures.flatMap((figure) => {
    const at = figures[figure.id].miniature_at?.slice(0, 2);
    return at && distance(at, figure.at) > ASTRAY ? [{ ...figure, id: figure.miniature, at }] : [];
  });
  const isACasualty = ({ id }) => removed.some(({ miniature }) => miniature === id);
  return [...spares.map((spare) => (isACasualty(spare) ? { ...spare, tab: null } : spare)), ...strays];
}
