// The buttons that answer an ask, in a battle or a campaign.

import { button, html } from "./dom.js";

const LARGEST_KEYPAD = 12;

export const mainIf = (isMain) => ({ class: isMain ? "main" : null });

/** @param {import("views").Option} option */
export function drawOption({ key, label, detail, rank, chosen, form, barred }, on) {
  const pick = () => (form ? on.openForm(form) : on.answer(key));
  const note = barred || detail;
  return button([label, note && html("small", {}, note)], pick, {
    ...mainIf(rank === "main" && !barred),
    disabled: barred ? "" : null,
    "aria-pressed": chosen,
  });
}

// Draws the keys for entering dice. Entering the last die sends them all.
/** @param {import("views").Keypad} keypad */
export function drawKeypad({ count, sides, needs, label }, send) {
  const entered = [];
  const enteredSoFar = html("output");
  const takeBack = () => {
    entered.pop();
    showEntered();
  };
  const erase = button("⌫", takeBack, { "aria-label": "Take back a die" });
  const showEntered = () =>
    enteredSoFar.replaceChildren([...entered, ...Array(count - entered.length).fill("•")].join(" "));
  const enter = (die) => {
    entered.push(die);
    if (entered.length === count) send(entered.splice(0));
    showEntered();
  };
  showEntered();
  const key = (die) => button(`${die}`, () => enter(die), { class: needs !== null && die >= needs ? "enough" : null });
  const typed = () => {
    if (/^0+$/.test(field.value) && sides % 10 === 0) field.value = sides;
    if (!field.reportValidity()) return;
    enter(field.valueAsNumber);
    field.value = "";
  };
  const field = html("input", {
    type: "number",
    min: 1,
    max: sides,
    required: "",
    inputmode: "numeric",
    "aria-label": `D${sides}`,
    keydown: ({ key }) => void (key === "Enter" && typed()),
  });
  const keys =
    sides <= LARGEST_KEYPAD
      ? Array.from({ length: sides }, (_, index) => key(index + 1))
      : [field, button("Enter", typed)];
  return html(
    "div",
    { class: "keypad", role: "group", "aria-label": "Dice" },
    (label || sides !== 6) && html("p", { class: "quiet" }, label || `D${sides}`),
    count > 1 && html("div", { class: "row tally" }, enteredSoFar, erase),
    html("div", { class: "row keys" }, keys),
  );
}
