// The buttons that answer an ask, in a battle or a campaign.

import { drawDie, neededWords } from "./dice.js";
import { button, classes, html, iconButton } from "./dom.js";

const LARGEST_KEYPAD = 12;
const MANY_DICE = 6;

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
  const enteredSoFar = html("output", { class: classes(count > MANY_DICE && "many") });
  const draw = (die) => drawDie(die, { sides, needs });
  const takeBack = () => {
    entered.pop();
    showEntered();
  };
  const erase = iconButton("Take back a die", "delete", takeBack);
  const showEntered = () =>
    enteredSoFar.replaceChildren(...Array.from({ length: count }, (_, index) => draw(entered[index])));
  const enter = (die) => {
    entered.push(die);
    if (entered.length === count) send(entered.splice(0));
    showEntered();
  };
  showEntered();
  const key = (die) => button(draw(die), () => enter(die), { class: "face" });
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
    (count > 1 || needs !== null) &&
      html(
        "div",
        { class: "row entered" },
        needs !== null && html("b", { class: "needs" }, html("small", {}, "Needs"), neededWords(needs)),
        count > 1 && [enteredSoFar, erase],
      ),
    html("div", { class: "row keys" }, keys),
  );
}
