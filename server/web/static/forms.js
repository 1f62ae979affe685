// The sheet that opens over a page, and any form that the server describes.

import { confirmed } from "./confirmation.js";
import { button, byId, html, icon, iconButton, link, repeating, sentence } from "./dom.js";

/** @import { Control, Form } from "views" */

const HEADING_SEPARATOR = " › ";

const sheet = byId("sheet");

export const closeSheet = () => sheet.close();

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
/** @param {Partial<Form>} form */
export function openForm(form, save, helpers = {}) {
  const { lead, revise, printout, isRedrawn } = helpers;
  const values = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const error = html("p", { class: "warning", role: "alert", hidden: "" });
  const submit = async (values) => {
    if (sheet.hasAttribute("aria-busy")) return;
    sheet.setAttribute("aria-busy", true);
    try {
      await save(values);
      closeSheet();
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
  };
  const keydown = ({ key, target }) => void (key === "Enter" && target.type === "text" && submit(values));
  openSheet(
    form.title,
    [lead, drawGroups(form.controls, change, keydown)],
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
function drawGroups(controls, change, keydown) {
  const draw = (control) => drawControl(control, (value) => change(control, value));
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
export function drawControl(control, set) {
  const hasButtons = Array.isArray(control.value) || typeof control.value === "number";
  return drawField(control.label, control.help, drawInput(control, set), hasButtons ? "div" : "label");
}

/** @param {Partial<Control>} control */
function drawInput({ label, value, choices = [], step, repeats, is_long }, set) {
  const input = (attributes, read) => html("input", { ...attributes, input: ({ target }) => set(read(target)) });
  if (Array.isArray(value)) return drawList(label, value, choices, repeats, set);
  if (typeof value === "boolean") return input({ type: "checkbox", checked: value ? "" : null }, (box) => box.checked);
  if (typeof value === "number") return drawNumber(label, value, step, set);
  if (is_long) return html("textarea", { rows: 3, input: ({ target }) => set(target.value) }, value);
  if (choices.length === 0) return input({ type: "text", value }, (box) => box.value);
  return html("select", { change: ({ target }) => set(target.value) }, drawChoices(choices, value));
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

const headingOf = (choice) => (choice.includes(HEADING_SEPARATOR) ? choice.split(HEADING_SEPARATOR)[0] : "");
const itemOf = (choice) => choice.slice(headingOf(choice) ? headingOf(choice).length + HEADING_SEPARATOR.length : 0);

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

function drawList(label, first, choices, repeats, set) {
  const list = html("div", { class: "list" });
  const draw = (picked) => {
    const change = (next) => {
      set(next);
      draw(next);
    };
    const without = (index) => () => change(picked.filter((_, other) => other !== index));
    const counted = (name) =>
      html(
        "div",
        { class: "counted" },
        html("span", {}, itemOf(name), html("small", {}, headingOf(name))),
        drawStepper(
          html("b", {}, `${picked.filter((each) => each === name).length}`),
          [`One less ${itemOf(name)}`, without(picked.lastIndexOf(name))],
          [`One more ${itemOf(name)}`, () => change([...picked, name])],
        ),
      );
    const single = (name, index) =>
      button([html("span", {}, name), icon("x")], without(index), {
        class: "picked with-icon",
        "aria-label": `Remove ${name}`,
      });
    const add = ({ target }) => change([...picked, target.value]);
    list.replaceChildren(
      ...(repeats ? [...new Set(picked)].map(counted) : picked.map(single)),
      html(
        "select",
        { "aria-label": `Add to ${label}`, change: add },
        html("option", {}, "Add…"),
        drawChoices(choices),
      ),
    );
  };
  draw(first);
  return list;
}
