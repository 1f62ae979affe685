// The table on screen: draws it, and turns touches into taps and drags.

import { byId, isSpectator, show, svg } from "../dom.js";
import { drawFigures, drawLoose, drawPiece, drawTies, placeOf } from "../pieces.js";
import { distance, reachOf } from "../plan.js";
import { Stage } from "../stage.js";
import { drawGround, drawLabels, drawLines } from "./marks.js";

/** @import { BattleView } from "views" */

const ASTRAY = 0.5;
const LAYERS = ["terrain", "ground-marks", "ties", "line-marks", "loose", "figures", "labels", "dragging"];

export class Board {
  /** @type {{ live?: BattleView, [more: string]: any }} */
  #shown = null;
  #stage = new Stage("The table", LAYERS, {
    redraw: () => this.draw(this.#shown),
    grab: (point, element) => this.#grab(point, element),
    tap: (point, element) => this.#tap(point, element),
  });

  constructor(on) {
    this.on = on;
    byId("table").append(this.#stage.element);
    byId("ground-marks").setAttribute("clip-path", "url(#table-edge)");
  }

  draw(shown) {
    if (shown.tool !== this.#shown?.tool) {
      this.#stage.letGo();
      clearTape();
    }
    const { table, displayList, badges, captions, marks, selected, chosen, acting, picture, live } = (this.#shown =
      shown);
    const plan = this.#stage.frame(table.size, picture);
    const { terrain, objectives } = displayList;
    const occupied = selected ? null : [...table.figures.map(({ at }) => at), ...objectives.map(placeOf)];
    show(byId("terrain"), [plan, terrain, occupied], () => terrain.map((each) => drawPiece(plan, each, occupied)));
    show(byId("ground-marks"), [plan, marks], () => drawGround(plan, marks));
    show(byId("line-marks"), [plan, marks, chosen, table.figures.length], () => drawLines(plan, marks, table, chosen));
    show(byId("ties"), [plan, table.figures], () => drawTies(plan, table.figures));
    const loose = live ? looseMiniatures(live) : [];
    show(byId("loose"), [plan, objectives, loose], () => drawLoose(plan, objectives, loose));
    const isIdle = !live || live.pause || live.standing.is_setting_up || live.standing.round === 0;
    const ready = isIdle ? [] : live.prompt.movers.filter((id) => id in captions);
    const names = drawFigures(plan, byId("figures"), { table, badges, captions, selected, acting, ready });
    show(byId("labels"), [plan, marks, chosen, names], () => drawLabels(plan, marks, table, chosen, names));
  }

  // Each figure, which has been drawn at the end of its route, comes along it. Gives the animations.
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

  // The figure that is touched, unless a loose miniature that can be dragged is nearer.
  #touched(point, element) {
    const nearest = element.closest(".figure") ? this.#nearest(point) : null;
    const { live } = this.#shown;
    const isNearer = ({ id, at }) => id && distance(at, point) < distance(nearest.at, point);
    const loose = nearest && live?.camera?.simulated && looseMiniatures(live).find(isNearer);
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
    return (
      load && {
        move: (to) => this.#drawTape([figure?.at ?? from, to], figure ?? { base_mm: 25 }),
        drop: (to) => {
          clearTape();
          this.on.drag(load, to);
        },
        cancel: clearTape,
      }
    );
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
    if (isSpectator) return null;
    const { objective, miniature } = element.closest("[data-objective], [data-miniature]")?.dataset ?? {};
    const isSimulated = live.camera?.simulated;
    if (figure)
      return isSimulated && live.figures[figure.id].is_watched
        ? { miniature: figure.miniature }
        : { figure: figure.id };
    return objective ? { objective } : miniature && isSimulated ? { miniature } : null;
  }

  #drawTape(ends, carried) {
    const { plan } = this.#stage;
    byId("dragging").replaceChildren(
      svg("path", { class: "tape", d: plan.path(ends) }),
      plan.at(
        ends[1],
        carried && plan.base(carried, { class: "carried" }),
        this.#shown.live?.standing.may_measure !== false &&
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
}

const clearTape = () => byId("dragging").replaceChildren();

// Those that are spare, and those whose figures the game has moved.
/** @param {BattleView} live */
function looseMiniatures({ spares, figures, table, removed }) {
  const strays = table.figures.flatMap((figure) => {
    const at = figures[figure.id].miniature_at?.slice(0, 2);
    return at && distance(at, figure.at) > ASTRAY ? [{ ...figure, id: figure.miniature, at }] : [];
  });
  const isACasualty = ({ id }) => removed.some(({ miniature }) => miniature === id);
  return [...spares.map((spare) => (isACasualty(spare) ? { ...spare, tab: null } : spare)), ...strays];
}
