// The fields of a form: switches, counters, text, choices and lists.

import { drawCatalogue, drawChoiceName, drawStatLines, headingOf, itemOf } from "./choices.js";
import { button, html, icon, iconButton, repeating } from "./dom.js";
import { closeSheet, keepSheet, openSheet } from "./sheet.js";

/** @import { Control } from "views" */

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
