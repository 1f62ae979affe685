// What opens over the page: the menu, and any form that a rule set describes.

import { button, byId, html } from "./dom.js";
import { labelOf } from "./plan.js";
import * as server from "./server.js";
import { canSpeak, isReadingAloud, setReadingAloud } from "./voice.js";

const sheet = byId("sheet");

function open(title, body, footer) {
  const close = button("✕", () => sheet.close(), { "aria-label": "Close" });
  const heading = html("div", { class: "row title" }, html("h2", {}, title), close);
  sheet.replaceChildren(heading, html("div", { class: "body" }, body), html("div", { class: "row" }, footer));
  if (!sheet.open) sheet.showModal();
}

function grouped(items, draw, attributes) {
  const groups = [...new Set(items.map(({ group }) => group))];
  return groups.map((name) => [
    name && html("h3", {}, name),
    html("div", attributes, items.filter(({ group }) => group === name).map(draw)),
  ]);
}

export function openMenu(live, on) {
  const act = (name, fields) => () => on.act(name, fields);
  const entries = [
    ...live.links.map(({ form, subject, ...link }) => ({ ...link, pick: () => on.openForm(form, subject) })),
    { group: "This battle", label: "New battle", pick: () => on.openForm("new-battle") },
    ...live.removed.map((figure) => ({
      group: "Taken off",
      label: `Put ${labelOf(figure)} back`,
      pick: act("put-back", { figure: figure.id }),
    })),
    ...live.spares.map(({ id, tab }) => ({
      group: "Spare miniatures on the table",
      label: `Add tab ${tab} to the battle`,
      pick: act("enlist", { miniature: id }),
    })),
  ];
  const entry = ({ label, pick }) =>
    button(label, () => {
      sheet.close();
      pick();
    });
  const voice = { label: "Read the enemy's orders aloud", value: isReadingAloud(), choices: [] };
  open(`Tablesight · ${sheet.dataset.game}`, [
    grouped(entries, entry, { class: "row links" }),
    html("h3", {}, "This tablet"),
    canSpeak && drawControl(voice, setReadingAloud),
    html("p", { class: "quiet" }, live.camera?.label ?? "No camera", ". ", live.camera?.trust),
  ]);
}

export async function openForm(name, subject, file) {
  const form = await server.form(name, subject);
  const values = Object.fromEntries(form.controls.map(({ field, value }) => [field, value]));
  const complaint = html("p", { class: "warning", role: "alert", hidden: "" });
  // A refused form stays open as it was filled in.
  const submit = (values) =>
    file({ form: name, subject, values }).then(
      () => sheet.close(),
      ({ message }) => Object.assign(complaint, { hidden: false, textContent: message }),
    );
  const control = (each) => drawControl(each, (value) => (values[each.field] = value));
  open(form.title, grouped(form.controls, control, { class: "fields" }), [
    complaint,
    form.can_delete && button("Delete", () => submit(null)),
    button(form.button, () => submit(values), { class: "main" }),
  ]);
}

function drawControl(control, set) {
  const { label, help, value } = control;
  const words = html("span", {}, label, help && html("small", {}, help));
  return html(Array.isArray(value) ? "div" : "label", { class: "field" }, words, drawInput(control, set));
}

function drawInput({ label, value, choices, step }, set) {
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
