// The form beside the piece that is being edited.

import { button, html, sentence } from "../../dom.js";
import { drawControl, drawField } from "../../controls.js";
import { notify } from "../commands.js";
import { card, headingRow, note, select, tightRow, toggle, verdict } from "../widgets.js";
import { drawLook, LOOKS } from "./looks.js";
import { drawStrays } from "./wall-form.js";

const MAX_FLOORS = 6;
const [NARROWEST, LONGEST] = [0.2, 96];
const GRADES = [["", "as usual for its kind"], ...["none", "soft", "moderate", "hard"].map((grade) => [grade, grade])];
const TOOLS = { corner: "Corner", point: "Point", door: "Door", window: "Window", ladder: "Ladder", erase: "Erase" };
// What to do with each tool, and with none.
const HINTS = {
  above: {
    none: "Drag its corners and edges until the outline fits.",
    corner: "Tap an edge to give it another corner.",
    door: "Tap the wall where there is a door.",
    window: "Tap the wall where there is a window.",
    ladder: "Tap where a ladder or stair joins the levels.",
    erase: "Tap a corner, door, window or ladder.",
  },
  floor: {
    none: "Drag the floor, or its corners and edges. It is trimmed to the walls.",
    corner: "Tap an edge of the floor to give it another corner.",
    erase: "Tap a corner of the floor.",
  },
  side: {
    none: "Drag the points until the wall looks like yours.",
    point: "Tap where the top of the wall should pass.",
    door: "Tap the place and the storey of a door.",
    window: "Tap the place and the storey of a window.",
    erase: "Tap the point or opening that should go.",
  },
};

// Each of these takes an `Editing`.

export function drawKind({ draft, change }) {
  const look = ([name, { label }]) =>
    toggle([drawLook(name), label], name === draft.look, () => change(() => draft.become(name)));
  return card(
    null,
    drawControl({ label: "Name", value: draft.name }, (name) => (draft.name = name)),
    html("div", { class: "looks", role: "group", "aria-label": "Kind" }, Object.entries(LOOKS).map(look)),
    draft.unusedParts.length > 0 &&
      verdict(false, `As this kind it is saved without its ${new Intl.ListFormat("en-GB").format(draft.unusedParts)}.`),
  );
}

export function drawTools(editor) {
  const { draft, view, tool, floor, shaping, change } = editor;
  const pick = (name) =>
    toggle(TOOLS[name], name === tool, () => change(() => (editor.tool = name === tool ? null : name)));
  const tools = [
    tightRow(editor.tools.map(pick)),
    html("p", { class: "hint" }, HINTS[shaping === null ? view : "floor"][tool ?? "none"]),
  ];
  if (view === "side") return card(null, tools);
  if (shaping !== null)
    return card(
      `Floor ${shaping + 1}`,
      tools,
      button("Done with the floor", () => change(() => (editor.shaping = null))),
    );
  const floors = draft.storeys.map((_, index) => [index, index ? `Floor ${index}` : "Ground floor"]);
  const needsFloor = floors.length > 1 && (tool === "door" || tool === "window");
  return card(
    null,
    tools,
    needsFloor &&
      drawField(
        "On",
        null,
        select("On", floors, floor, (index) => (editor.floor = index)),
      ),
    draft.highEdge !== null && button("Move the high edge, which is green", () => change(() => draft.turnTheSlope())),
    draft.kind === "interior" &&
      (draft.roof || draft.floors.length > 0) &&
      draft.ladders.length === 0 &&
      note("Without a ladder or stair, nobody can go up."),
  );
}

function drawExtent(editor, index) {
  const { draft, shaping, change } = editor;
  const isWhole = !draft.floors[index].outline;
  const shape = () => {
    draft.floors[index].outline ??= [...draft.outline];
    Object.assign(editor, { shaping: shaping === index ? null : index, view: "above" });
  };
  const buttons = tightRow(
    toggle("Whole", isWhole, () => change(() => (draft.floors[index].outline = null))),
    button("Half", () => change(() => draft.cutFloor(index, "half"))),
    button("A corner", () => change(() => draft.cutFloor(index, "corner"))),
    toggle("Drag it", shaping === index, () => change(shape)),
  );
  return html(
    "div",
    { class: "extent", role: "group", "aria-label": `What floor ${index + 1} covers` },
    buttons,
    !isWhole && note("Tap Half or A corner again for the next one."),
  );
}

export function drawMeasures(editor) {
  const { draft, units, change } = editor;
  const length = (label, inches, set, help, most = LONGEST) => {
    const refuse = () => notify(`${label} must be above 0, and under ${units.text(most)}.`);
    return units.field(
      label,
      inches,
      (value) => change(() => (value > 0 && value < most ? set(value) : refuse())),
      help,
    );
  };
  const flag = (key, label, help) =>
    drawControl({ label, help, value: draft[key] }, (value) => change(() => (draft[key] = value)));
  const setHeight = (height) => draft.setHeight(height, (draft.isMeasured = true));
  const counts = Array.from({ length: MAX_FLOORS }, (_, count) => [count, `${count + 1}`]);
  const isAWalkway = draft.look === "walkway";
  return card(
    "Size and rules",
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
        draft.floors.map((floor, index) => [
          length(
            `Height of floor ${index + 1}`,
            floor.height,
            (height) => draft.setFloor(index, height),
            null,
            draft.height,
          ),
          drawExtent(editor, index),
        ]),
      ],
      flag("difficult", "Difficult to cross"),
      flag("impassable", "Impassable"),
      draft.kind !== "field" &&
        drawField(
          "Cover",
          "Only FUBAR has grades.",
          select("Cover", GRADES, draft.cover ?? "", (grade) => change(() => (draft.cover = grade || undefined))),
        ),
      ["wall", "block"].includes(draft.look) && flag("climbable", "Can be climbed without a ladder"),
    ),
    button("Mirror it", () => change(() => draft.mirror())),
    draft.roof && note("If the roof lifts off, put the tag on the roof. The building stays put while it is off."),
  );
}

// Lists the doors and windows: those of the wall that is seen from the side, or else all of them.
export function drawOpenings(editor) {
  const { draft, units, change } = editor;
  if (draft.kind !== "interior") return null;
  const nameOf = (index) => {
    const { kind, sill } = draft.openings[index];
    const number = draft.openings.slice(0, index + 1).filter((gap) => gap.kind === kind).length;
    return `${sentence(kind === "door" && draft.storeyAt(sill) > 0 ? "upper door" : kind)} ${number}`;
  };
  const isSide = editor.view === "side";
  const opening = ({ index, left = 0 }) => {
    const [gap, name] = [draft.openings[index], nameOf(index)];
    const set = (key, value) => {
      const { width, sill, top } = Object.assign({}, gap, { [key]: value });
      if (width >= NARROWEST && sill >= 0 && (top ?? Infinity) > sill) gap[key] = value ?? (key === "top" ? null : 0);
      else notify(`${name} must be at least ${units.text(NARROWEST)} wide, with its top above its sill.`);
    };
    const input = (key) =>
      units.input(gap[key] ?? null, (value) => change(() => set(key, value)), { "aria-label": `${name}, ${key}` });
    const cell = (key) => html("td", {}, input(key));
    const slide = (left) => change(() => editor.face.slideOpening(index, left ?? 0));
    const place = isSide && html("td", {}, units.input(left, slide, { "aria-label": `${name}, from the left` }));
    return html("tr", {}, html("th", { scope: "row" }, name), place, ["width", "sill", "top"].map(cell));
  };
  const shown = isSide ? editor.face.openings : draft.openings.map((_, index) => ({ index }));
  const headings = headingRow("", ...(isSide ? ["From left"] : []), "Width", "Sill", "Top");
  return (
    shown.length > 0 &&
    card(
      "Doors and windows",
      html("table", { class: "openings" }, headings, shown.map(opening)),
      drawStrays(editor, nameOf),
    )
  );
}

export function drawTags({ draft, units, change }) {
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
    "Tags",
    draft.tags.length > 0
      ? html("div", {}, draft.tags.map(tag))
      : note("It has no tag, so you move it here by finger."),
  );
}
