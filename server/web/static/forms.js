// The sheet that opens over a page, and any form that the server describes.

import { drawCatalogue, drawChoiceName, drawStatLines, headingOf, itemOf } from "./choices.js";
import { confirmed } from "./confirmation.js";
import { button, byId, html, icon, iconButton, link, repeating, sentence } from "./dom.js";

/** @import { Control, Form } from "views" */

const sheet = byId("sheet");

// For each sheet that another has been opened over, the function that brings it back.
const beneath = [];

export const closeSheet = () => (beneath.length > 0 ? beneath.pop()() : sheet.close());

sheet.addEventListener("close", () => sheet.open || beneath.splice(0));
sheet.addEventListener("cancel", (event) => {
  if (beneath.length === 0) return;
  event.preventDefault();
  closeSheet();
});

// Sets the open sheet aside, to come back when the next one is closed.
function keepSheet() {
  const [parts, body] = [[...sheet.children], sheet.querySelector(".body")];
  const { scrollTop } = body;
  beneath.push(() => {
    sheet.replaceChildren(...parts.filter(({ id }) => id !== "tap-cover"));
    body.scrollTop = scrollTop;
  });
}

export function openSheet(title, body, footer) {
  const close = iconButton("Close", "x", closeSheet, { class: "plain" });
  const heading = html("div", { class: "row title" }, html("h2", { id: "sheet-title" }, title), close);
  const scrolled = html("div", { class: "body", tabindex: 0 }, body);
  sheet.replaceChildren(heading, scrolled, html("div", { class: "row footer" }, footer));
  if (!sheet.open) sheet.showModal();
}

export function grouped(items, draw, attributes) {
  const groups = [...new Set(items.map(({ group }) => group))];
  return groups.map((name) => [
    name && html("h3", {}, name),
    html("div", attributes, items.filter(({ group }) => group === name).map(draw)),
  ]);
}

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

export function drawField(label, help, input, tag = "label") {
  return html(tag, { class: "field" }, html("span", {}, label, help && html("small", {}, help)), input);
}

/** @param {Partial<Control>} control */
export function drawControl(control, set, openPart = null) {
  const hasButtons = Array.isArray(control.value) || typeof control.value === "number" || hasCards(control);
  return drawField(control.label, control.help, drawInput(control, set, openPart), hasButtons ? "div" : "label");
}

/** @param {Partial<Control>} control */
function drawInput(control, set, openPart) {
  const { label, value, choices = [], step, is_long } = control;
  const input = (attributes, read) => html("input", { ...attributes, input: ({ target }) => set(read(target)) });
  if (Array.isArray(value)) return drawList(control, set, openPart);
  if (hasCards(control)) return drawChoiceButton(control, set);
  if (typeof value === "boolean") return input({ type: "checkbox", checked: value ? "" : null }, (box) => box.checked);
  if (typeof value === "number") return drawNumber(label, value, step, set);
  if (is_long) return html("textarea", { rows: 3, input: ({ target }) => set(target.value) }, value);
  if (choices.length === 0) return input({ type: "text", value }, (box) => box.value);
  return html("select", { change: ({ target }) => set(target.value) }, drawChoices(choices, value));
}

const hasCards = ({ cards = {} }) => Object.keys(cards).length > 0;

function openCatalogue(control, verb, near, pick) {
  keepSheet();
  const picked = (choice) => {
    closeSheet();
    pick(choice);
  };
  openSheet(control.label, drawCatalogue(control, verb, near, picked));
}

// Draws a single choice that is picked from its cards. The form is redrawn for it.
function drawChoiceButton(control, set) {
  const open = () => openCatalogue(control, "Choose", control.value, (choice) => set(choice, true));
  return button([itemOf(control.value), icon("chevron-right")], open, { class: "choice with-icon" });
}

// Draws `shown` between a minus and a plus. `less` and `more` are each a button's label and what it does.
function drawStepper(shown, less, more) {
  const step = (name, [label, click]) => iconButton(label, name, click, repeating(label));
  return html("div", { class: "stepper" }, step("minus", less), shown, step("plus", more));
}

function drawNumber(label, value, step, set) {
  const move = (steps) => (event) => {
    const box = event.currentTarget.parentNode.querySelector("input");
    box.stepUp(steps);
    set(box.value);
  };
  const input = ({ target }) => set(target.value);
  const box = html("input", { type: "number", "aria-label": label, value, step, input });
  return drawStepper(box, ["Decrease", move(-1)], ["Increase", move(1)]);
}

// Draws a select's options under their headings. With one picked, each shows its heading too, as the list is closed.
function drawChoices(choices, picked) {
  const option = (choice) =>
    html(
      "option",
      { value: choice, selected: choice === picked ? "" : null },
      picked === undefined ? itemOf(choice) : choice,
    );
  return [...new Set(choices.map(headingOf))].map((label) => {
    const options = choices.filter((choice) => headingOf(choice) === label).map(option);
    return label ? html("optgroup", { label }, options) : options;
  });
}

function drawList(control, set, openPart) {
  const { label, choices = [], repeats, cards = {} } = control;
  const list = html("div", { class: "list" });
  const draw = (picked) => {
    const change = (next) => {
      set(next);
      draw(next);
    };
    const without = (index) => () => change(picked.filter((_, other) => other !== index));
    const changePart = (name) => {
      const { form, subject, is_ready_made } = cards[name];
      const isReplaced = (each, index) => (is_ready_made ? index === picked.lastIndexOf(name) : each === name);
      const replaced = (part) => (each, index) => (isReplaced(each, index) ? (part?.name.trim() ?? []) : each);
      openPart(form, subject, (part) => set(picked.flatMap(replaced(part)), true));
    };
    const counted = (name) =>
      html(
        "div",
        { class: "counted" },
        cards[name] ? drawChoiceName(name) : html("span", {}, itemOf(name), html("small", {}, headingOf(name))),
        cards[name]?.form && button("Change", () => changePart(name), { "aria-label": `Change ${itemOf(name)}` }),
        drawStepper(
          html("b", {}, `${picked.filter((each) => each === name).length}`),
          [`One less ${itemOf(name)}`, without(picked.lastIndexOf(name))],
          [`One more ${itemOf(name)}`, () => change([...picked, name])],
        ),
        cards[name] && html("details", {}, html("summary", {}, "Profile"), drawStatLines(cards[name].stat_lines)),
      );
    const single = (name, index) =>
      button([html("span", {}, name), icon("x")], without(index), {
        class: "picked with-icon",
        "aria-label": `Remove ${name}`,
      });
    const add = (choice) => change([...picked, choice]);
    const adder = hasCards(control)
      ? button([icon("plus"), "Add"], () => openCatalogue(control, "Add", picked.at(-1), add), {
          class: "add with-icon",
          "aria-label": `Add to ${label}`,
        })
      : html(
          "select",
          { "aria-label": `Add to ${label}`, change: ({ target }) => add(target.value) },
          html("option", {}, "Add…"),
          drawChoices(choices),
        );
    list.replaceChildren(...(repeats ? [...new Set(picked)].map(counted) : picked.map(single)), adder);
  };
  draw(control.value);
  return list;
}
