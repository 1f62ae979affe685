// The table on screen: draws it, and turns touches into taps and drags.

import { drawLeader } from "../captions.js";
import { byId, isSpectator, show, svg } from "../dom.js";
import { drawFigures, drawLoose, drawMark, drawMarkCaption, drawPiece } from "../pieces.js";
import { distance } from "../plan.js";
import { drawShapes } from "../shapes.js";
import { Stage } from "../stage.js";
import { placeLabels } from "./labels.js";
import { Motion } from "./motion.js";

/** @import { BattleView, DisplayList, Drawing } from "views" */
/** @typedef {{ live?: BattleView, displayList: DisplayList, marks: Drawing[], [more: string]: any }} Shown */

const LAYERS = ["terrain", "ground-marks", "line-marks", "leaders", "loose", "figures", "labels", "motion", "dragging"];

export class Board {
  /** @type {Shown} */
  #shown = null;
  #stage = new Stage("The table", LAYERS, {
    redraw: () => this.draw(this.#shown),
    grab: (point, element) => this.#grab(point, element),
    tap: (point, element) => this.#tap(point, element),
  });
  #motion = new Motion(this.#stage.layers.motion);

  constructor(on) {
    this.on = on;
    byId("table").append(this.#stage.element);
    byId("ground-marks").setAttribute("clip-path", "url(#table-edge)");
  }

  /** @param {Shown} shown */
  draw(shown) {
    if (shown.tool !== this.#shown?.tool) {
      this.#stage.letGo();
      clearTape();
    }
    const { size, displayList, marks, selected, chosen, acting, picture, live } = (this.#shown = shown);
    const plan = this.#stage.frame(size, picture);
    const { terrain, ties, objectives, figures } = displayList;
    show(byId("terrain"), [plan, terrain], () => terrain.map((each) => drawPiece(plan, each)));

    const ofKinds = (...kinds) => kinds.flatMap((kind) => marks.filter((mark) => mark.kind === kind));
    const [below, above] = [ofKinds("shade", "zone"), [...ties, ...ofKinds("line", "trail", "ghost", "cross")]];
    show(byId("ground-marks"), [plan, below], () => below.map((mark) => drawMark(plan, mark, chosen)));
    show(byId("line-marks"), [plan, above, chosen], () => above.map((mark) => drawMark(plan, mark, chosen)));
    const loose = [...objectives, ...(live?.loose_miniatures ?? [])];
    show(byId("loose"), [plan, loose], () => loose.map((each) => drawLoose(plan, each)));

    const isIdle = !live || live.pause || live.standing.is_setting_up || live.standing.round === 0;
    const ready = isIdle ? [] : live.prompt.movers.filter((id) => id in live.captions);
    const states = { selected, chosen, acting, ready };
    const captions = placeLabels(plan, figures, [...marks, ...loose, ...(selected ? [] : terrain)], states);
    drawFigures(plan, byId("figures"), figures, captions, states);
    byId("leaders").replaceChildren(...[...captions.values()].map(drawLeader).filter(Boolean));
    const labels = [...captions].filter(([{ kind }, caption]) => caption && kind !== "figure");
    show(byId("labels"), [plan, labels, chosen], () =>
      labels.map(([mark, caption]) => drawMarkCaption(plan, mark, chosen, caption)),
    );
    if (live) this.#motion.play(plan, live);
  }

  // Animates each figure along its route, at whose end it has been drawn. Gives the animations.
  glide(routes, duration) {
    const { plan } = this.#stage;
    return [...byId("figures").children].flatMap((element) => {
      const route = routes.get(element.dataset.id);
      if (!route) return [];
      let length = 0;
      const along = route.map((point, step) => (length += distance(point, route[step - 1] ?? point)));
      const keyframe = (point, step) => {
        const [x, y] = plan.toScreen(point);
        return { transform: `translate(${x}px, ${y}px)`, offset: length ? along[step] / length : 1 };
      };
      return element.animate(route.map(keyframe), { duration, easing: "ease-in-out" });
    });
  }

  // Gives the figure that is touched, unless a loose miniature that can be dragged is nearer.
  #touched(point, element) {
    const nearest = element.closest(".figure") ? this.#nearest(point) : null;
    const { live } = this.#shown;
    const isNearer = (each) => each.id && distance(each.at, point) < distance(nearest.at, point);
    const loose = nearest && live?.camera?.simulated && live.loose_miniatures.find(isNearer);
    return loose ? { loose } : { figure: nearest };
  }

  #tap(point, element) {
    const { figure } = this.#touched(point, element);
    const target = element.closest("[data-target]")?.dataset.target;
    if (this.#shown.tool === "ruler" || this.on.tapPoint(point, Boolean(figure))) return;
    if (figure) this.on.tapFigure(figure.id);
    else if (target) this.on.tapLine(target);
    else this.on.select(null);
  }

  #grab(from, element) {
    // A measurement stays on the table until the next one.
    if (this.#shown.tool === "ruler") return { move: (to) => this.#drawTape(this.#edgeToEdge(from, to)) };
    const { figure, loose } = this.#touched(from, element);
    const load = loose ? { miniature: loose.id } : this.#loadAt(element, figure);
    const { displayList, live } = this.#shown;
    const isLoaded = (drawing) => drawing.id === load?.[drawing.kind];
    const carried = figure ?? [...displayList.objectives, ...(live?.loose_miniatures ?? [])].find(isLoaded);
    return (
      load && {
        move: (to) => this.#drawTape([figure?.at ?? from, to], carried),
        drop: (to) => {
          clearTape();
          this.on.drag(load, to);
        },
        cancel: clearTape,
      }
    );
  }

  // Gives the nearest figure, since a finger is wider than a base.
  #nearest(point) {
    return [...this.#shown.displayList.figures].sort((a, b) => distance(a.at, point) - distance(b.at, point))[0];
  }

  // Gives what a drag from here would carry. On the simulated table that is the miniature, if the camera can see it.
  #loadAt(element, figure) {
    const { live, tool } = this.#shown;
    if (!live) return null;
    if (tool === "what-if") return figure && { figure: figure.id };
    if (isSpectator) return null;
    const { objective, miniature } = element.closest("[data-objective], [data-miniature]")?.dataset ?? {};
    const isSimulated = live.camera?.simulated;
    if (figure && isSimulated && live.figures[figure.id].is_watched)
      return { miniature: live.table.figures.find(({ id }) => id === figure.id).miniature };
    if (figure) return { figure: figure.id };
    return objective ? { objective } : miniature && isSimulated ? { miniature } : null;
  }

  #drawTape(ends, carried) {
    const { plan } = this.#stage;
    byId("dragging").replaceChildren(
      svg("path", { class: "tape", d: plan.path(ends) }),
      svg("g", { class: "carried" }, carried && drawShapes(plan, { ...carried, at: ends[1] })),
      plan.at(
        ends[1],
        this.#shown.live?.standing.may_measure !== false &&
          plan.text([0, -50 * plan.pixel], `${distance(...ends).toFixed(1)}"`, { size: 1.3 }),
      ),
    );
  }

  #edgeToEdge(...points) {
    const figures = points.map((point) => {
      const figure = this.#nearest(point);
      return figure && distance(figure.at, point) <= figure.radius ? figure : null;
    });
    const centres = points.map((point, end) => figures[end]?.at ?? point);
    return centres.map((centre, end) => {
      const radius = figures[end]?.radius;
      const share = radius ? radius / Math.max(distance(...centres), radius) : 0;
      return centre.map((along, axis) => along + share * (centres[1 - end][axis] - along));
    });
  }
}

const clearTape = () => byId("dragging").replaceChildren();
