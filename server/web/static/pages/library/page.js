// The Library page: every battle that has been played here or imported.

import { confirmed } from "../../confirmation.js";
import { button, byId, filePicker, html, link, show, svg } from "../../dom.js";
import { openForm } from "../../forms.js";
import { library, libraryCommand } from "../../server.js";
import { follow, refreshNow } from "../commands.js";
import { card, dayText, note, paragraph, row, slots, tightRow } from "../widgets.js";
import { ask, importFile } from "./requests.js";
import { drawBin, drawStorage } from "./storage.js";

/** @import { BattleList, LibraryOverview, ListedBattle } from "views" */

const [notices, list, bin, storage] = slots(4);
let [pages, justDeleted] = [1, null];

const search = html("input", {
  type: "search",
  maxlength: 200,
  placeholder: "Search names, figures, enemies and notes",
  "aria-label": "Search",
  input: () => showPages(1),
});
const importer = filePicker("Import a replay", ".json,application/json", (file) =>
  importFile("replay", "import", file),
);
// It is not redrawn while its field has the focus.
storage.addEventListener("focusout", refreshNow);
byId("page").append(notices, row(search, importer), list, bin, storage);

async function fetchLibrary() {
  const [words, overview] = [search.value.trim(), await library.overview()];
  let { battles, before } = await library.battles(words);
  for (let page = 1; page < pages && before !== null; page++) {
    const older = await library.battles(words, before);
    [battles, before] = [[...battles, ...older.battles], older.before];
  }
  return { battles, before, search: words, overview };
}

function showPages(count) {
  pages = count;
  refreshNow();
}

/** @param {BattleList & { search: string, overview: LibraryOverview }} view */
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
    before !== null && button("Older battles", () => showPages(pages + 1)),
  ]);
  show(bin, overview.bin, () => drawBin(overview));
  if (!storage.querySelector("input:focus")) show(storage, overview, () => drawStorage(overview));
}

const drawNotice = (words, label, click) =>
  card(null, html("div", { class: "row title", role: "status" }, paragraph(words), button(label, click)));

/** @param {ListedBattle} battle */
function drawBattle(battle) {
  const { id, name, game, played, outcome, damage, is_over, is_on_the_table } = battle;
  const resume = async () => (await ask("resume", { battle: id })) && location.assign("/battle");
  const remove = async () => {
    const isSure = () => confirmed("Delete the battle that is on the table?", "Delete the battle", "A new one starts.");
    if (is_on_the_table && !is_over && !(await isSure())) return;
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
      paragraph(outcome, is_on_the_table && " · on the table"),
      damage && html("p", { class: "warning" }, damage),
      note(`${dayText(played)} · ${game}`),
    ),
    tightRow(
      link("Watch", `/replay/${id}`),
      !is_over && button("Resume", resume),
      button("Rename", () => openRenaming(battle)),
      button("Delete", remove),
    ),
  );
}

/** @param {ListedBattle} battle */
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
  openForm(form, (values) => libraryCommand("rename", { battle: id, ...values }).then(refreshNow));
}

follow("stored", fetchLibrary, draw);
