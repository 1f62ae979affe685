// The state of the editor: the draft, what can be undone, and the view, wall and tool that the player has picked.

import { randomKey, Units } from "../widgets.js";
import { isMissing } from "./tops.js";
import { Face, wallEdges } from "./walls.js";

export class Editing {
  key = randomKey();
  /** @type {"above" | "side" | "perspective"} */
  view = "above";
  tool = null;
  // The storey that a door or window goes on, in the view from above.
  floor = 0;
  // The index of the part floor whose corners have the handles, in place of the piece's.
  shaping = null;
  edge = null;
  #history = [];

  constructor(draft, hasPicture, { preferences, templates, low_wall, storey_inset }, redraw) {
    this.draft = draft;
    this.hasPicture = hasPicture;
    this.units = new Units(preferences);
    // How the display list draws a piece.
    this.style = { templates, low_wall, storey_inset };
    this.redraw = redraw;
  }

  // The wall that the side view shows.
  get face() {
    return new Face(this.draft, this.edge);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  change = (work) => {
    const before = this.draft.snapshot();
    work();
    if (JSON.stringify(before) !== JSON.stringify(this.draft.snapshot())) this.#history.push(before);
    this.#settle();
  };

  undo() {
    this.draft.restore(this.#history.pop());
    this.#settle();
  }

  // Makes a drag that is one step to undo. Each `apply(to)` starts from the draft as it was when the drag began.
  drag(apply) {
    const before = this.draft.snapshot();
    const hasBegun = () => this.#history.at(-1) === before;
    const move = (to) => {
      if (!hasBegun()) this.#history.push(before);
      this.draft.restore(before);
      apply(to);
      this.redraw();
    };
    return { move, cancel: () => hasBegun() && this.undo() };
  }

  // Lets go of whatever was picked that the draft no longer has.
  #settle() {
    const { draft } = this;
    if (draft.kind !== "interior" || !draft.floors[this.shaping]?.outline) this.shaping = null;
    if (this.floor > draft.floors.length) this.floor = 0;
    const edges = wallEdges(draft);
    if (this.view === "side" && edges.length === 0) this.view = "above";
    if (this.view === "side" && !edges.includes(this.edge))
      this.edge = edges.find((edge) => !isMissing(draft.tops[edge])) ?? edges[0];
    if (!this.tools.includes(this.tool)) this.tool = null;
    this.redraw();
  }

  get tools() {
    const { kind, canBeClimbed } = this.draft;
    const openings = kind === "interior" ? ["door", "window"] : [];
    if (this.view === "side") return ["point", ...openings, "erase"];
    if (this.shaping !== null) return ["corner", "erase"];
    return ["corner", ...openings, ...(canBeClimbed ? ["ladder"] : []), "erase"];
  }
}
