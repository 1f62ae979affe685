// The Library page: every battle that has been played here or imported.

import { button, byId, filePicker, html, icon, iconButton, link, sentence, show } from "../../dom.js";
import { openForm } from "../../forms.js";
import { closeSheet, openSheet } from "../../sheet.js";
import { library, libraryCommand } from "../../server.js";
import { follow, refreshNow } from "../commands.js";
import { card, emptyState, foldedCard, pageHeading, paragraph, slots, verdict } from "../widgets.js";
import { drawBattle } from "./battles.js";
import { ask, importFile } from "./requests.js";
import { drawBin, drawStorage } from "./storage.js";

/** @import { BattleList, LibraryOverview, ListedBattle } from "views" */

const [notices, list, bin, storage] = slots(4);
const binCard = foldedCard("Deleted battles", bin);
let [pages, justDeleted] = [1, null];

const search = html("input", {
  type: "search",
  maxlength: 200,
  placeholder: "Search names, figures and notes",
  "aria-label": "Search",
  input: () => showPages(1),
});
const importer = filePicker("Import a replay", ".json,application/json", (file) =>
  importFile("replay", "import", file),
);
// It is not redrawn while its field has the focus.
storage.addEventListener("focusout", refreshNow);
binCard.hidden = true;
byId("page").append(
  pageHeading("Library", null, html("div", { class: "search" }, icon("search"), search), importer),
  notices,
  list,
  binCard,
  foldedCard("Backups and storage", storage),
);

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
  show(notices, [overview.notice, overview.troubles, deleted], () => [
    overview.troubles.map((trouble) => card(null, verdict(false, sentence(trouble)))),
    overview.notice && drawNotice(overview.notice, "Understood", () => ask("dismiss-notice")),
    deleted && drawNotice(`“${deleted.name}” is deleted.`, "Undo", () => ask("undelete", { battle: deleted.id })),
  ]);
  const drawWithMenu = (battle) =>
    drawBattle(
      battle,
      iconButton("More", "ellipsis", () => openMore(battle), { class: "plain" }),
    );
  show(list, [battles, before, Boolean(search)], () => [
    battles.length > 0 ? html("div", { class: "battles" }, battles.map(drawWithMenu)) : drawNoBattles(search),
    before !== null && button("Older battles", () => showPages(pages + 1), { class: "older" }),
  ]);
  binCard.hidden = overview.bin.length === 0;
  show(bin, overview.bin, () => drawBin(overview));
  if (!storage.querySelector("input:focus")) show(storage, overview, () => drawStorage(overview));
}

const drawNotice = (words, label, click) =>
  card(null, html("div", { class: "row title", role: "status" }, paragraph(words), button(label, click)));

const drawNoBattles = (search) =>
  search
    ? emptyState("search", "No battle mentions that", "Try a name, a figure, a month or a word from your notes.")
    : emptyState(
        "library-big",
        "No battles yet",
        "Each battle that you play is recorded here, to watch again and share.",
        link("Play a battle", "/", { class: "main" }),
      );

/** @param {ListedBattle} battle */
function openMore(battle) {
  const { id, name, is_over, is_on_the_table } = battle;
  const remove = () => {
    closeSheet();
    justDeleted = id;
    ask("delete", { battle: id }).then(() => byId("page").scrollTo(0, 0));
  };
  const isInPlay = is_on_the_table && !is_over;
  const entry = (iconName, label, help, click) =>
    button([icon(iconName), html("span", {}, label, html("small", {}, help))], click, { class: "onward" });
  openSheet(name, [
    entry("pencil-line", "Rename", "Give it a name of your own", () => openRenaming(battle)),
    entry(
      "trash-2",
      "Delete",
      isInPlay ? "It is on the table, so a new battle starts. You can bring it back" : "You can bring it back",
      remove,
    ),
  ]);
}

function openRenaming({ id, name }) {
  const form = { title: "Rename", button: "Save", controls: [{ field: "name", label: "Name", value: name }] };
  openForm(form, (values) => libraryCommand("rename", { battle: id, ...values }).then(refreshNow));
}

follow("stored", fetchLibrary, draw);
