// The column beside the table: the prompt, the reasons, and the chosen figure.

import { byId, classes, html, show } from "./dom.js";
import { linesOf } from "./marks.js";
import { notesOn } from "./pieces.js";
import { labelOf } from "./plan.js";

const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);

const bullets = (lines) =>
  html(
    "ul",
    {},
    lines.map((line) => html("li", {}, line)),
  );

export function drawPanel(page, on) {
  const { live, past, inspection, chosenLine } = page;
  const { table, round, badges } = past ?? live;
  const names = Object.fromEntries(table.figures.map((figure) => [figure.id, labelOf(figure)]));
  const figure = table.figures.find(({ id }) => id === inspection?.figure);
  const prompt = past ? null : live.prompt;
  const arrived = Boolean(prompt?.marks.some((mark) => mark.arrived));

  byId("round").textContent = `Round ${round}`;
  byId("camera").textContent = live.camera?.label ?? "No camera";
  byId("camera").className = classes("chip", live.camera?.simulated && "simulated");
  byId("prompt").className = classes(prompt && "ordering", arrived && "arrived");

  const hasEnemies = table.figures.some(({ side }) => side === "enemy");
  show(byId("prompt"), [prompt, past?.caption, hasEnemies], () => {
    if (past) return [html("h3", {}, "Replay"), html("h2", {}, past.caption), button("Back to the battle", on.goLive)];
    if (prompt) return drawPrompt(prompt, arrived, on);
    return button("What next?", () => on.act("next"), { class: "main", disabled: hasEnemies ? null : "" });
  });

  const why = chosenLine ?? (figure ? null : (past ?? prompt));
  show(
    byId("reasons"),
    [why?.reasons, chosenLine?.target],
    () =>
      why?.reasons.length > 0 && [
        html("h3", {}, chosenLine ? `Against ${names[chosenLine.target]}` : "Why"),
        bullets(why.reasons),
      ],
  );

  const notes = figure && notesOn(figure, badges[figure.id]);
  show(
    byId("figure"),
    [inspection, notes, chosenLine?.target, Boolean(past)],
    () =>
      figure && [
        html(
          "div",
          { class: "row title" },
          html("h2", { class: figure.side }, labelOf(figure)),
          html("span", { class: "quiet" }, notes.join(" · ")),
          button("✕", () => on.tapFigure(null), { "aria-label": "Close" }),
        ),
        drawCard(inspection, names, chosenLine, on),
        !past && drawControls(figure, inspection.controls, on),
      ],
  );

  const isIdle = !figure && !prompt && !past;
  show(
    byId("overview"),
    [isIdle, live.removed, live.camera?.simulated, table.figures.length],
    () => isIdle && drawOverview(live, on),
  );
}

function drawPrompt(prompt, arrived, on) {
  const answers = (main) =>
    prompt.buttons
      .filter((choice) => choice.main === main)
      .map(({ label, answer }) => button(label, () => on.act("answer", { answer }), { class: main ? "main" : null }));
  return [
    html("h2", {}, prompt.text),
    (arrived || prompt.hint) && html("p", { class: "hint" }, arrived ? "✓ On the ghost." : prompt.hint),
    answers(true),
    html(
      "div",
      { class: "row" },
      answers(false),
      button("Cancel", () => on.act("cancel")),
    ),
  ];
}

function drawCard(inspection, names, chosenLine, on) {
  const weapons = Object.entries(inspection.weapons).map(([name, summary]) =>
    button([name, html("small", {}, summary)], () => on.pickWeapon(name), {
      "aria-pressed": name === inspection.weapon,
    }),
  );
  const shots = linesOf(inspection.marks).map((line) =>
    button(
      [
        names[line.target],
        html("span", { class: "quiet" }, line.detail, line.close_call && ", close call"),
        html("b", {}, line.label || "–"),
      ],
      () => on.tapLine(line.target),
      { class: `shot ${line.role}`, "aria-pressed": line.target === chosenLine?.target },
    ),
  );
  return [
    html(
      "dl",
      {},
      Object.entries(inspection.profile).map(([name, value]) =>
        html("div", {}, html("dt", {}, name), html("dd", {}, value)),
      ),
    ),
    html("div", { class: "row" }, weapons),
    html(
      "p",
      { class: "row legend quiet" },
      html("span", { class: "open" }, "open"),
      html("span", { class: "cover" }, "cover"),
      html("span", {}, "hidden"),
    ),
    html("div", { class: "shots" }, shots),
  ];
}

function drawControls(figure, controls, on) {
  const drawControl = ({ field, label, value, choices }) => {
    const set = (next) => on.act("adjust", { figure: figure.id, field, value: next });
    if (typeof value === "boolean") return button(label, () => set(!value), { "aria-pressed": value });
    if (choices.length > 0) {
      const options = choices.map((choice) => html("option", { selected: choice === value ? "" : null }, choice));
      return html("select", { "aria-label": label, change: (event) => set(event.target.value) }, options);
    }
    return html(
      "div",
      { class: "row counter" },
      html("span", {}, `${label}: ${value}`),
      button("−", () => set(value - 1), { "aria-label": `Fewer: ${label}`, disabled: value > 0 ? null : "" }),
      button("+", () => set(value + 1), { "aria-label": `More: ${label}` }),
    );
  };
  return html(
    "div",
    { class: "row" },
    controls.map(drawControl),
    button("Take off the table", () => on.act("take-off", { figure: figure.id })),
  );
}

function drawOverview({ camera, table, removed }, on) {
  const tips = [
    "Tap a figure for its reach, ranges, sight and shots.",
    "Tap a line for the reasons.",
    "“What next?” gives the next enemy's order.",
  ];
  if (camera?.simulated)
    tips.unshift(
      "The camera is simulated. Drag a miniature to move it on the simulated table: the camera then has to find it.",
    );
  else if (!camera) tips.unshift("Drag a figure to move it.");
  const empty = camera
    ? "The camera sees no figures yet. Put a tagged miniature on the table."
    : "The table is empty. Start Tablesight with --camera and --kit, or with --table, or try “tablesight demo”.";
  const afresh = () =>
    confirm("Start a new battle? This one stays on disk, but leaves the screen.") && on.act("new-battle");
  return [
    table.figures.length + removed.length > 0 ? bullets(tips) : html("p", {}, empty),
    removed.length > 0 && html("h3", {}, "Out of the battle"),
    removed.map(({ id, label }) => button(`Put ${label} back`, () => on.act("put-back", { figure: id }))),
    button("New battle", afresh),
  ];
}
