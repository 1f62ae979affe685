// The column beside the table: the prompt, the reasons, and the chosen figure.

import { drawCard, drawControls, drawShots } from "./card.js";
import { button, byId, classes, html, show } from "./dom.js";
import { notesOn } from "./pieces.js";
import { labelOf } from "./plan.js";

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

  show(byId("prompt"), [prompt, past?.caption, live.upcoming], () => {
    if (past) return [html("h3", {}, "Replay"), html("h2", {}, past.caption), button("Back to the battle", on.goLive)];
    if (prompt) return drawPrompt(prompt, arrived, on);
    const { is_possible, text } = live.upcoming;
    return [
      button("What next?", () => on.act("next"), { class: "main", disabled: is_possible ? null : "" }),
      html("p", { class: "quiet" }, text),
    ];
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
  const controls = figure && !past && live.controls[figure.id];
  show(byId("figure"), [inspection, notes, controls, chosenLine?.target], () => {
    if (!figure) return null;
    const close = button("✕", () => on.tapFigure(null), { "aria-label": "Close" });
    const name = html("h2", { class: figure.side }, labelOf(figure));
    const title = html("div", { class: "row title" }, name, html("span", { class: "quiet" }, notes.join(" · ")), close);
    return drawCard(
      title,
      inspection,
      controls && drawControls(figure, controls, on),
      drawShots(inspection, names, chosenLine, on),
      on,
    );
  });

  const lifted = past ? [] : table.figures.filter((other) => other.lifted && other.id !== prompt?.figure);
  const removed = past || figure ? [] : live.removed;
  show(byId("casualties"), [lifted.map(({ id }) => id), removed], () => [
    lifted.map((other) =>
      button(`${labelOf(other)} was lifted off. Remove it?`, () => on.act("take-off", { figure: other.id })),
    ),
    removed.map(({ id, label }) => button(`Put ${label} back`, () => on.act("put-back", { figure: id }))),
  ]);

  const isIdle = !figure && !prompt && !past;
  const isEmpty = table.figures.length + live.removed.length === 0;
  show(byId("overview"), [isIdle, isEmpty, live.camera?.trust], () => isIdle && drawOverview(live.camera, isEmpty, on));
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

function drawOverview(camera, isEmpty, on) {
  const tips = [
    camera?.simulated &&
      "The camera is simulated. Drag a miniature to move it on the simulated table: the camera then has to find it.",
    !camera && "Drag a figure to move it.",
    "Tap a figure for its reach, ranges, sight and shots.",
    "Tap a line for the reasons.",
    "“What next?” gives the next enemy's order.",
  ];
  const empty = camera
    ? "The camera sees no figures yet. Put a tagged miniature on the table."
    : "The table is empty. Start Tablesight with --camera and --kit, or with --table, or try “tablesight demo”.";
  const afresh = () =>
    confirm("Start a new battle? This one stays on disk, but leaves the screen.") && on.act("new-battle");
  return [
    isEmpty ? html("p", {}, empty) : bullets(tips.filter(Boolean)),
    camera?.trust && html("p", { class: "quiet" }, camera.trust),
    button("New battle", afresh),
  ];
}
