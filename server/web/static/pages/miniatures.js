// The gallery of the collection's miniatures, and the form of each.

import { button, byId, classes, html, icon, iconButton, link, show, showInPlace } from "../dom.js";
import { openForm } from "../forms.js";
import { openSheet } from "../sheet.js";
import { drawMiniaturePicture, pickMiniaturePortrait } from "../portraits.js";
import * as server from "../server.js";
import { drawFiles } from "./collection-files.js";
import { follow, run, runOrThrow } from "./commands.js";
import { runAskingOrThrow } from "./questions.js";
import { openReprintSheet, tagUrl } from "./reprint.js";
import { buttonRow, emptyState, note, pageHeading, paragraph, slots } from "./widgets.js";

/** @import { MiniaturesView, OwnedMiniature } from "views" */

const SEARCH_FROM = 13;
const SIDES = { player: "Your side", enemy: "Enemies" };

/** @type {MiniaturesView} */
let shown = null;
const [heading, newcomers, gallery, files] = slots(4);
const search = html("input", {
  type: "search",
  placeholder: "Find a name or a tab",
  "aria-label": "Find a miniature",
  hidden: "",
  input: () => draw(shown),
});
byId("page").replaceChildren(heading, newcomers, search, gallery, files);

const withIcon = { class: "with-icon" };
const stripUrl = (tab) => tagUrl(tab, shown.preferences.paper);

/** @param {OwnedMiniature} [miniature] With none, the form is for a new one that has no tag. */
async function edit(miniature) {
  const id = miniature?.id ?? null;
  const form = await run("open-miniature", { id }, "Opening…");
  if (!form) return;
  const opened = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const save = async (values) => {
    const saved = await runAskingOrThrow("save-miniature", { id, values, opened, rules: form.rules });
    if (!saved)
      throw new Error("Not saved, as another tablet has changed the same thing. Your changes are still here.");
    // The timeout lets the form close first.
    if (saved.reprint !== null) setTimeout(() => offerReprint(saved.reprint));
  };
  const submit = (values) => (values ? save(values) : runOrThrow("delete-miniature", { id }));
  openForm(form, submit, { lead: drawFormLead(miniature, form.game) });
}

/** @param {OwnedMiniature | undefined} miniature */
function drawFormLead(miniature, game) {
  const tab = miniature?.tab ?? null;
  return html(
    "div",
    { class: "form-lead" },
    miniature && drawMiniaturePicture(miniature, shown.edition),
    html(
      "div",
      {},
      note(`This is its profile in ${game}. Each game keeps its own.`),
      shown.battle_has_begun && note("Changes count from the next battle."),
      tab !== null && link([icon("printer"), `Reprint tab ${tab}`], stripUrl(tab), { ...withIcon, target: "_blank" }),
    ),
  );
}

function offerReprint(tab) {
  openSheet(
    "Print its strip again",
    paragraph(
      `The tags of strip ${tab} have been moved to suit this base. Print it at 100% and swap it for the old one.`,
    ),
    link("Open the PDF", stripUrl(tab), { target: "_blank", class: "main" }),
  );
}

const addToBattle = (miniatures) => run("field-miniatures", { ids: miniatures.map(({ id }) => id) });

/** @param {OwnedMiniature} miniature */
function drawMiniature(miniature) {
  const { name, side, tab, base_mm, is_blank, is_in_battle } = miniature;
  const face = [
    drawMiniaturePicture(miniature, shown.edition),
    html("b", {}, is_blank ? "Name it" : name),
    html("small", {}, `${tab === null ? "No tag" : `Tab ${tab}`} · ${[base_mm].flat().join(" × ")}\u00a0mm`),
  ];
  const photograph = () => pickMiniaturePortrait(miniature, shown.edition);
  const toBattle = is_in_battle
    ? html("p", { class: "fielded" }, icon("swords"), "In the battle")
    : button("To the battle", () => addToBattle([miniature]), { "aria-label": `${name} to the battle` });
  return html(
    "div",
    { id: `miniature-${miniature.id}`, class: classes("tile", is_blank ? "new" : side) },
    button(face, () => edit(miniature), { class: "face" }),
    !is_blank && html("div", { class: "actions" }, toBattle, iconButton(`Portrait of ${name}`, "camera", photograph)),
  );
}

const drawShelf = (title, miniatures, action) => [
  html("div", { class: "row title" }, html("h2", {}, title, " ", html("small", {}, `${miniatures.length}`)), action),
  html("div", { class: "tiles" }, miniatures.map(drawMiniature)),
];

/** @param {OwnedMiniature[]} named */
function drawHeading(named) {
  const withPortraits = named.filter(({ portrait }) => portrait).length;
  const counts =
    withPortraits > 0
      ? `${named.length} in the collection, ${withPortraits} with a portrait`
      : `${named.length} in the collection. Tap a camera to add a portrait.`;
  return pageHeading(
    "Your miniatures",
    named.length > 0 && counts,
    buttonRow(
      button([icon("printer"), "Reprint one tag"], openReprintSheet, withIcon),
      button([icon("plus"), "Add one with no tag"], () => edit(), withIcon),
    ),
  );
}

// Draws the miniatures that the camera sees and that have no names, or says how to bring one.
/** @param {OwnedMiniature[]} seen @param {boolean} hasStrips @param {MiniaturesView} view */
function drawNewcomers(seen, hasStrips, { camera }) {
  if (!camera?.is_live) return null;
  const advice = hasStrips
    ? "Stand a miniature on an unused strip and put it on the table. It appears here, ready to name."
    : "There are no unused strips. Print some, and each miniature that you put on the table appears here.";
  return [
    camera.trouble && html("p", { class: "warning" }, "The camera has trouble. See Health."),
    html(
      "section",
      { class: "advice" },
      html("p", { class: "hint" }, advice),
      buttonRow(
        camera.simulated && hasStrips && button("Put one down for me", () => run("practise", { bring: "miniature" })),
        link("Print more strips", "/setup#print"),
      ),
    ),
    seen.length > 0 && drawShelf("New", seen),
  ];
}

/** @param {OwnedMiniature[]} found */
function drawGallery(found, wanted) {
  if (found.length === 0)
    return wanted
      ? emptyState("search", "Nobody found", `No miniature has “${wanted}” in its name, or as its tab.`)
      : emptyState(
          "user-round",
          "No miniatures yet",
          "Add your own and give each a portrait. Until then, a battle can roll a crew or a force for you.",
        );
  return Object.entries(SIDES).map(([side, title]) => {
    const miniatures = found.filter((each) => each.side === side);
    const waiting = miniatures.filter(({ is_in_battle }) => !is_in_battle);
    const addAll = waiting.length > 1 && button(`All ${waiting.length} to the battle`, () => addToBattle(waiting));
    return miniatures.length > 0 && drawShelf(title, miniatures, addAll);
  });
}

/** @param {MiniaturesView} view */
function draw(view) {
  shown = view;
  const { miniatures, edition, camera } = view;
  const [blanks, named] = [
    miniatures.filter(({ is_blank }) => is_blank),
    miniatures.filter(({ is_blank }) => !is_blank),
  ];
  const seen = blanks.filter(({ is_in_view }) => is_in_view);
  const wanted = search.value.trim();
  const found = named.filter(
    ({ name, tab }) => name.toLowerCase().includes(wanted.toLowerCase()) || tab?.toString() === wanted,
  );
  const cameraState = [camera?.is_live, Boolean(camera?.trouble)];
  search.hidden = named.length < SEARCH_FROM && !wanted;
  show(
    heading,
    named.map(({ portrait }) => portrait),
    () => drawHeading(named),
  );
  showInPlace(newcomers, [seen, blanks.length, cameraState], () => drawNewcomers(seen, blanks.length > 0, view));
  showInPlace(gallery, [found, wanted, edition], () => drawGallery(found, wanted));
  show(files, [view.earlier_kits, view.last_import, view.game], () => drawFiles(view));
}

follow("table", () => server.view("miniatures"), draw);
