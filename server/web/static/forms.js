// Opens any form that the server describes.

import { drawStatLines } from "./choices.js";
import { confirmed } from "./confirmation.js";
import { drawControl } from "./controls.js";
import { button, html, link, sentence } from "./dom.js";
import { closeSheet, keepSheet, openSheet, sheet } from "./sheet.js";

/** @import { Control, Form } from "views" */

// Opens a form. `save` gets the values, or null to delete. A refused form stays open as it was filled in.
// `revise` and `printout` take the values too, and give the form as it is with them and the address of their PDF.
// `openPart(name, subject, saved)` opens the form that changes one of a list's choices. It is then given `saved` as a
// helper, opens over this one, and passes on what it has saved.
/** @param {Partial<Form>} form */
export function openForm(form, save, helpers = {}) {
  const { lead, revise, printout, openPart, saved, isRedrawn } = helpers;
  if (saved && !isRedrawn) keepSheet();
  const profiles = html("section", {}, drawStatLines(form.stat_lines));
  const values = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const error = html("p", { class: "warning", role: "alert", hidden: "" });
  const submit = async (values) => {
    if (sheet.hasAttribute("aria-busy")) return;
    sheet.setAttribute("aria-busy", true);
    try {
      await save(values);
      closeSheet();
      saved?.(values);
    } catch ({ message }) {
      Object.assign(error, { hidden: tally?.textContent === sentence(message), textContent: sentence(message) });
    }
    sheet.removeAttribute("aria-busy");
  };
  const remove = async () => (await confirmed(`Delete ${form.title}?`, "Delete it")) && submit(null);
  const tally = form.tally?.length > 0 && html("div", { class: "tally", role: "status", tabindex: 0 }, lines(form));
  const print = form.can_print && link("Print", printout(values), { target: "_blank" });
  const change = async ({ field, redraws }, value) => {
    if (value === values[field]) return;
    const asked = JSON.stringify(Object.assign(values, { [field]: value }));
    error.hidden = true;
    if (print) print.href = printout(values);
    if (!tally && !redraws) return;
    const revised = await revise(values).catch(({ message }) => ({ tally: [sentence(message)] }));
    if (asked !== JSON.stringify(values) || !error.isConnected || !sheet.open) return;
    if (redraws && revised.controls) keepingPlace(() => openForm(revised, save, { ...helpers, isRedrawn: true }));
    else if (tally) tally.replaceChildren(...lines(revised));
    if (revised.stat_lines) profiles.replaceChildren(...drawStatLines(revised.stat_lines));
  };
  const keydown = ({ key, target }) => void (key === "Enter" && target.type === "text" && submit(values));
  openSheet(
    form.title,
    [lead, drawGroups(form.controls, change, keydown, openPart), profiles],
    [
      tally,
      error,
      print,
      form.can_delete && button("Delete", remove),
      button(form.button, () => submit(values), { class: "main" }),
    ],
  );
  const first = sheet.querySelector("input, select");
  if (!isRedrawn && first?.matches('[type="text"][value=""]')) first.focus();
}

const lines = (form) => form.tally.map((line) => html("p", {}, line));

// Draws a card for each group of controls, with its rare ones folded at the end.
/** @param {Partial<Control>[]} controls */
function drawGroups(controls, change, keydown, openPart) {
  const draw = (control) =>
    drawControl(control, (value, redraws = control.redraws) => change({ ...control, redraws }, value), openPart);
  return [...new Set(controls.map(({ group }) => group))].map((name) => {
    const members = controls.filter(({ group }) => group === name);
    const [usual, rare] = [members.filter(({ is_rare }) => !is_rare), members.filter(({ is_rare }) => is_rare)];
    const summary = html("summary", {}, (usual.length === 0 && name) || "More");
    const fold = rare.length > 0 && html("details", { "data-group": name ?? "" }, summary, rare.map(draw));
    return [
      usual.length > 0 && name && html("h3", {}, name),
      html("div", { class: "fields", keydown }, usual.map(draw), fold),
    ];
  });
}

// Redraws the sheet, and leaves it unfolded and scrolled as it was.
function keepingPlace(redraw) {
  const { scrollTop } = sheet.querySelector(".body");
  const unfolded = [...sheet.querySelectorAll("[data-group][open]")].map(({ dataset }) => dataset.group);
  redraw();
  for (const fold of sheet.querySelectorAll("[data-group]")) fold.open = unfolded.includes(fold.dataset.group);
  sheet.querySelector(".body").scrollTop = scrollTop;
}
