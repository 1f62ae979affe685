// The sheet that opens over a page, and any form that the server describes.

import { button, byId, html, sentence } from "./dom.js";

const sheet = byId("sheet");

export const closeSheet = () => sheet.close();

export function openSheet(title, body, footer) {
  const close = button("✕", closeSheet, { "aria-label": "Close" });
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

// `file` gets the values, or null to delete. A refused form stays open as it was filled in.
export function openForm(form, file, lead) {
  const values = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const complaint = html("p", { class: "warning", role: "alert", hidden: "" });
  const submit = async (values) => {
    sheet.inert = true;
    try {
      await file(values);
      closeSheet();
    } catch ({ message }) {
      Object.assign(complaint, { hidden: false, textContent: sentence(message) });
    }
    sheet.inert = false;
  };
  const control = (each) => drawControl(each, (value) => (values[each.field] = value));
  const keydown = ({ key, target }) => void (key === "Enter" && target.type === "text" && submit(values));
  openSheet(
    form.title,
    [lead, grouped(form.controls, control, { class: "fields", keydown })],
    [
      complaint,
      form.can_delete && button("Delete", () => confirm(`Delete ${form.title}?`) && submit(null)),
      button(form.button, () => submit(values), { class: "main" }),
    ],
  );
  sheet.querySelector('input[type="text"][value=""]')?.focus();
}

export function drawField(label, help, input, tag = "label") {
  return html(tag, { class: "field" }, html("span", {}, label, help && html("small", {}, help)), input);
}

export function drawControl(control, set) {
  return drawField(
    control.label,
    control.help,
    drawInput(control, set),
    Array.isArray(control.value) ? "div" : "label",
  );
}

function drawInput({ label, value, choices = [], step }, set) {
  const input = (attributes, read) => html("input", { ...attributes, input: ({ target }) => set(read(target)) });
  if (Array.isArray(value)) return drawList(label, [...value], choices, set);
  if (typeof value === "boolean") return input({ type: "checkbox", checked: value ? "" : null }, (box) => box.checked);
  if (typeof value === "number") return input({ type: "number", value, step }, (box) => box.value);
  if (choices.length === 0) return input({ type: "text", value, maxlength: 80 }, (box) => box.value);
  const options = choices.map((choice) => html("option", { selected: choice === value ? "" : null }, choice));
  return html("select", { change: ({ target }) => set(choices[target.selectedIndex]) }, options);
}

function drawList(label, picked, choices, set) {
  const list = html("div", { class: "row list" });
  const change = (edit) => {
    edit();
    set(picked);
    const chip = (name, index) => button(`${name} ✕`, () => change(() => picked.splice(index, 1)));
    const add = ({ target }) => change(() => picked.push(choices[target.selectedIndex - 1]));
    const options = ["Add…", ...choices].map((choice) => html("option", {}, choice));
    list.replaceChildren(
      ...picked.map(chip),
      html("select", { "aria-label": `Add to ${label}`, change: add }, options),
    );
  };
  change(() => {});
  return list;
}
