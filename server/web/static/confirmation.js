// The dialog that asks before something is done that is hard to take back.

import { button, html } from "./dom.js";

// Asks the question, and resolves to whether the player agreed. `action` is the button's label, and says what it does.
export function confirmed(question, action, consequence = "") {
  return new Promise((resolve) => {
    const answer = (isSure) => () => {
      dialog.close();
      dialog.remove();
      resolve(isSure);
    };
    const dialog = html(
      "dialog",
      { class: "confirmation", role: "alertdialog", "aria-label": question, close: answer(false) },
      html("h2", {}, question),
      consequence && html("p", {}, consequence),
      html("div", { class: "row" }, button("Cancel", answer(false)), button(action, answer(true), { class: "main" })),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}
