// The form beside the piece that is being edited.

import { button, html, sentence } from "../../dom.js";
import { drawControl, drawField } from "../../forms.js";
import { notify } from "../commands.js";
import { card, headingRow, note, select, tightRow, toggle } from "../widgets.js";
import { drawLook, LOOKS } from "./looks.js";

const MAX_FLOORS = 6;
const [NARROWEST, LONGEST] = [0.2, 96];
const GRADES = [["", "as usual for its kind"], ...["none", "soft", "moderate", "hard"].map((grade) => [grade, grade])];
const TOOLS = {
  corner: ["Corner", "Tap an edge to give it another corner."],
  door: ["Door", "Tap the wall where there is a door."],
  window: ["Window", "Tap the wall where there is a window."],
  ladder: ["Ladder", "Tap where a ladder or stair joins the levels."],
  erase: ["Erase", "Tap a corner, door, window or ladder."],
};

// Each of these takes the editor's state: `draft`, `tool`, `floor`, `units` and `change(edit)`.

export function drawKind({ draft, change }) {
  const look = ([name, { label }]) =>
    toggle([drawLook(name), label], name === draft.look, () => change(() => draft.become(name)));
  return card(
    null,
    drawControl({ label: "Name", value: draft.name }, (name) => (draft.name = name)),
    html("div", { class: "looks", role: "group", "aria-label": "Kind" }, Object.entries(LOOKS).map(look)),
  );
}

export function drawTools(editor) {
  const { draft, tool, floor, change } = editor;
  const isIndoors = draft.kind === "interior";
  const wanted = { corner: true, door: isIndoors, window: isIndoors, ladder: draft.canBeClimbed, erase: true };
  const pick = (name) =>
    toggle(TOOLS[name][0], name === tool, () => change(() => (editor.tool = name === tool ? null : name)));
  const floors = [0, ...draft.floors].map((_, index) => [index, index ? `Floor ${index}` : "Ground floor"]);
  const needsFloor = floors.length > 1 && (tool === "door" || tool === "window");
  return card(
    null,
    tightRow(
      Object.keys(TOOLS)
        .filter((name) => wanted[name])
        .map(pick),
    ),
    html("p", { class: "hint" }, TOOLS[tool]?.[1] ?? "Drag its corners and edges until the outline fits."),
    needsFloor &&
      drawField(
        "On",
        null,
        select("On", floors, floor, (index) => (editor.floor = index)),
      ),
    draft.highEdge !== null && button("Move the high edge, which is green", () => change(() => draft.turnTheSlope())),
    isIndoors &&
      (draft.roof || draft.floors.length > 0) &&
      draft.ladders.length === 0 &&
      note("Without a ladder or stair, nobody can go up."),
  );
}

export function drawMeasures({ draft, units, change }) {
  const length = (label, inches, set, help, most = LONGEST) => {
    const refuse = () => notify(`${label} must be above 0, and under ${units.text(most)}.`);
    return units.field(
      label,
      inches,
      (value) => change(() => (value > 0 && value < most ? set(value) : refuse())),
      help,
    );
  };
  const flag = (key, label, help) => drawControl({ label, help, value: draft[key] }, (value) => (draft[key] = value));
  const setHeight = (height) => draft.setHeight(height, (draft.isMeasured = true));
  const counts = Array.from({ length: MAX_FLOORS }, (_, count) => [count, `${count + 1}`]);
  const isAWalkway = draft.look === "walkway";
  return card(
    null,
    html(
      "div",
      {},
      draft.kind !== "field" &&
        length(
          isAWalkway ? "Thickness" : "Height",
          draft.height,
          setHeight,
          draft.sketch.is_new && draft.tags.length > 0 && "Check it with a ruler.",
        ),
      isAWalkway && length("Headroom under it", draft.elevation, (elevation) => (draft.elevation = elevation)),
      ["Length", "Width"].map((label, index) =>
        length(label, draft.sides[index], (side) => draft.setSide(index, side)),
      ),
      draft.kind === "interior" && [
        drawField(
          "Floors",
          "With the ground floor.",
          select("Floors", counts, draft.floors.length, (count) => change(() => draft.setFloors(count))),
        ),
        draft.floors.map((floor, index) =>
          length(`Height of floor ${index + 1}`, floor, (height) => draft.setFloor(index, height), null, draft.height),
        ),
      ],
      flag("difficult", "Difficult to cross"),
      flag("impassable", "Impassable"),
      draft.kind !== "field" &&
        drawField(
          "Cover",
          "Only FUBAR has grades.",
          select("Cover", GRADES, draft.cover ?? "", (grade) => (draft.cover = grade || undefined)),
        ),
      ["wall", "block"].includes(draft.look) && flag("climbable", "Can be climbed without a ladder"),
    ),
    draft.roof && note("If the roof lifts off, put the tag on the roof. The building stays put while it is off."),
  );
}

export function drawParts({ draft, units, change }) {
  const opening = (gap, index) => {
    const name = `${sentence(gap.kind)} ${draft.openings.slice(0, index + 1).filter(({ kind }) => kind === gap.kind).length}`;
    const set = (key, value) => {
      const { width, sill, top } = Object.assign({}, gap, { [key]: value });
      if (width >= NARROWEST && sill >= 0 && (top ?? Infinity) > sill) gap[key] = value ?? (key === "top" ? null : 0);
      else notify(`${name} must be at least ${units.text(NARROWEST)} wide, with its top above its sill.`);
    };
    const input = (key) =>
      units.input(gap[key] ?? null, (value) => change(() => set(key, value)), { "aria-label": `${name}, ${key}` });
    const cell = (key) => html("td", {}, input(key));
    return html("tr", {}, html("th", { scope: "row" }, name), ["width", "sill", "top"].map(cell));
  };
  const tag = (tag) => {
    const seen = tag.z - draft.sketch.piece.elevation;
    const places = [
      ["top", "on its top"],
      [0, "on its base or the table"],
      ...(seen > 0 ? [[seen, `${units.text(seen)} up`]] : []),
      ["off", "elsewhere: not this piece's"],
    ];
    const set = (place) =>
      change(() =>
        place === "off"
          ? draft.tags.splice(draft.tags.indexOf(tag), 1)
          : Object.assign(tag, { isOnTop: place === "top", lift: Number(place) || 0 }),
      );
    return drawField(
      `Tag ${tag.tag} lies`,
      null,
      select(`Tag ${tag.tag} lies`, places, tag.isOnTop ? "top" : tag.lift, set),
    );
  };
  return card(
    null,
    draft.kind === "interior" &&
      draft.openings.length > 0 &&
      html("table", {}, headingRow("", "Width", "Sill", "Top"), draft.openings.map(opening)),
    draft.tags.length > 0
      ? html("div", {}, draft.tags.map(tag))
      : note("It has no tag, so you move it here by finger."),
  );
}
