// The Library page: every battle that has been played here or imported.

import { button, byId, filePicker, html, link, show, svg } from "../../dom.js";
import { openForm } from "../../forms.js";
import { askLibrary, fromLibrary } from "../../server.js";
import { keepUp, refreshNow } from "../commands.js";
import { card, note, row, slots, tightRow } from "../widgets.js";
import { ask, importFile } from "./requests.js";
import { drawBin, drawStorage } from "./storage.js";

const [notices, list, bin, storage] = slots(4);
let [pages, justDeleted] = [1, null];

const search = html("input", {
  type: "search",
  maxlength: 200,
  placeholder: "Search names, figures, enemies and notes",
  "aria-label": "Search",
  input: () => ((pages = 1), refreshNow()),
});
const importer = filePicker("Import a replay", ".json,application/json", (file) =>
  importFile("replay", "import", file),
);
// It is not redrawn while its field has the focus.
storage.addEventListener("focusout", refreshNow);
byId("page").append(notices, row(search, importer), list, bin, storage);

async function look() {
  const view = { battles: [], search: search.value.trim(), overview: await fromLibrary("overview") };
  for (let page = 0; page < pages && view.before !== null; page++) {
    const { battles, before } = await fromLibrary("battles", {
      search: view.search,
      ...(page && { before: view.before }),
    });
    Object.assign(view, { battles: [...view.battles, ...battles], before });
  }
  return view;
}

function draw({ battles, before, search, overview }) {
  const deleted = overview.bin.find(({ id }) => id === justDeleted);
  show(notices, [overview.notice, deleted], () => [
    overview.notice && drawNotice(overview.notice, "Understood", () => ask("dismiss-notice")),
    deleted && drawNotice(`“${deleted.name}” is deleted.`, "Undo", () => ask("undelete", { battle: deleted.id })),
  ]);
  const empty = search
    ? "No battle mentions that."
    : "No battles yet. Each one that you play is recorded here by itself.";
  show(list, [battles, before, empty], () => [
    battles.length > 0 ? html("div", { class: "battles" }, battles.map(drawBattle)) : card(null, empty),
    before !== null && button("Older battles", () => (pages++, refreshNow())),
  ]);
  show(bin, overview.bin, () => drawBin(overview));
  if (!storage.querySelector("input:focus")) show(storage, overview, () => drawStorage(overview));
}

const drawNotice = (words, label, click) =>
  card(null, html("div", { class: "row title", role: "status" }, html("p", {}, words), button(label, click)));

function drawBattle(battle) {
  const { id, name, game, played, outcome, damage, is_over, is_on_the_table } = battle;
  const day = new Date(`${played}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });
  const resume = async () => (await ask("resume", { battle: id })) && location.assign("/battle");
  const remove = () => {
    if (is_on_the_table && !is_over && !confirm("This battle is on the table. Delete it, and start a new one?")) return;
    justDeleted = id;
    ask("delete", { battle: id }).then(() => byId("page").scrollTo(0, 0));
  };
  return html(
    "section",
    { class: "battle", "aria-label": name },
    html("a", { href: `/replay/${id}`, tabindex: -1, "aria-hidden": true }, drawSketch(battle)),
    html(
      "div",
      {},
      html("h2", {}, name),
      html("p", {}, outcome, is_on_the_table && " · on the table"),
      damage && html("p", { class: "warning" }, damage),
      note(`${day} · ${game}`),
    ),
    tightRow(
      link("Watch", `/replay/${id}`),
      !is_over && button("Resume", resume),
      button("Rename", () => openRenaming(battle)),
      button("Delete", remove),
    ),
  );
}

function drawSketch({ size: [width, depth], terrain, figures }) {
  const radius = Math.max(width, depth) / 50;
  return svg(
    "svg",
    { class: "sketch", viewBox: `0 0 ${width} ${depth}` },
    svg("rect", { width, height: depth }),
    terrain.map(([kind, outline]) => svg("polygon", { class: kind, points: outline.map(([x, y]) => [x, depth - y]) })),
    figures.map(([side, [x, y]]) => svg("circle", { class: side, cx: x, cy: depth - y, r: radius })),
  );
}

function openRenaming({ id, name }) {
  const form = { title: "Rename", button: "Save", controls: [{ field: "name", label: "Name", value: name }] };
  openForm(form, (values) => askLibrary("rename", { battle: id, ...values }).then(refreshNow));
}

keepUp(look, draw, "stored");
