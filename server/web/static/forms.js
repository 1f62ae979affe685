// The sheet that opens over a page, and any form that the server describes.

import { button, byId, html, iconButton, link, repeating, sentence } from "./dom.js";

/** @import { Control, Form } from "views" */

const HEADING_SEPARATOR = " › ";

const sheet = byId("sheet");

export const closeSheet = () => sheet.close();

export function openSheet(title, body, footer) {
  const close = iconButton("Close", "x", closeSheet, { class: "plain" });
  const heading = html("div", { class: "row title" }, html("h2", { id: "sheet-title" }, title), close);
  sheet.replaceChildren(heading, html("div", { class: "body" }, body), html("div", { class: "row" }, footer));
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
    sheet.inert = true;
    try {
      await save(values);
      closeSheet();
    } catch ({ message }) {
      Object.assign(error, { hidden: tally?.textContent === sentence(message), textContent: sentence(message) });
    }
    sheet.inert = false;
  };
  const tally = form.tally?.length > 0 && html("p", { class: "tally", role: "status" }, form.tally.join("\n"));
  const print = form.can_print && link("Print", printout(values), { target: "_blank" });
  const change = async ({ field, redraws }, value) => {
    if (value === values[field]) return;
    const asked = JSON.stringify(Object.assign(values, { [field]: value }));
    error.hidden = true;
    if (print) print.href = printout(values);
    if (!tally && !redraws) return;
    const revised = await revise(values).catch(({ message }) => ({ tally: [sentence(message)] }));
    if (asked !== JSON.stringify(values) || !error.isConnected || !sheet.open) return;
    if (redraws && revised.controls) openForm(revised, save, { ...helpers, isRedrawn: true });
    else if (tally) tally.textContent = revised.tally.join("\n");
  };
  const control = (each) => drawControl(each, (value) => change(each, value));
  const keydown = ({ key, target }) => void (key === "Enter" && target.type === "text" && submit(values));
  openSheet(
    form.title,
    [lead, grouped(form.controls, control, { class: "fields", keydown })],
    [
      tally,
      error,
      print,
      form.can_delete && button("Delete", () => confirm(`Delete ${form.title}?`) && submit(null)),
      button(form.button, () => submit(values), { class: "main" }),
    ],
  );
  const first = sheet.querySelector("input, select");
  if (!isRedrawn && first?.matches('[type="text"][value=""]')) first.focus();
}

export function drawField(label, help, input, tag = "label") {
  return html(tag, { class: "field" }, html("span", {}, label, help && html("small", {}, help)), input);
}

/** @param {Partial<Control>} control */
export function drawControl(control, set) {
  return drawField(
    control.label,
    control.help,
    drawInput(control, set),
    Array.isArray(control.value) ? "div" : "label",
  );
}

/** @param {Partial<Control>} control */
function drawInput({ label, value, choices = [], step, repeats, is_long }, set) {
  const input = (attributes, read) => html("input", { ...attributes, input: ({ target }) => set(read(target)) });
  if (Array.isArray(value)) return drawList(label, value, choices, repeats, set);
  if (typeof value === "boolean") return input({ type: "checkbox", checked: value ? "" : null }, (box) => box.checked);
  if (typeof value === "number") return input({ type: "number", value, step }, (box) => box.value);
  if (is_long) return html("textarea", { rows: 3, input: ({ target }) => set(target.value) }, value);
  if (choices.length === 0) return input({ type: "text", value }, (box) => box.value);
  return html("select", { change: ({ target }) => set(target.value) }, drawChoices(choices, value));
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
  const list = html("div", { class: "row list" });
  const draw = (picked) => {
    const change = (next) => {
      set(next);
      draw(next);
    };
    const without = (index) => () => change(picked.filter((_, other) => other !== index));
    const counter = (name) =>
      html(
        "div",
        { class: "row counter" },
        html(
          "span",
          {},
          `${picked.filter((each) => each === name).length} × ${itemOf(name)}`,
          html("small", {}, headingOf(name)),
        ),
        button("−", without(picked.lastIndexOf(name)), repeating(`One less ${itemOf(name)}`)),
        button("+", () => change([...picked, name]), repeating(`One more ${itemOf(name)}`)),
      );
    const add = ({ target }) => change([...picked, target.value]);
    list.replaceChildren(
      ...(repeats
        ? [...new Set(picked)].map(counter)
        : picked.map((name, index) => button(`${name} ✕`, without(index)))),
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
