// Commands that the server may answer with a question before it runs them.

import { button, byId, html } from "../dom.js";
import { closeSheet, openSheet } from "../forms.js";
import { attempt, notify } from "./errands.js";

// Gives the number of the player's choice, or null for none.
function ask({ question, choices }) {
  if (choices.length === 0) return confirm(question) ? 0 : null;
  return new Promise((resolve) => {
    const choice = (label, number) => button(label, () => closeSheet(resolve(number)));
    byId("sheet").addEventListener("close", () => resolve(null), { once: true });
    openSheet("Which do you want?", html("p", {}, question), [button("Cancel", closeSheet), choices.map(choice)]);
  });
}

// Gives the command's result, or null if the player declines. For a form, which shows its own complaint.
export async function attemptAsking(name, fields, words) {
  let result = await attempt(name, fields, words);
  while (result.question) {
    const choice = await ask(result);
    if (choice === null) return null;
    result = await attempt(name, { ...fields, answer: { question: result.question, choice } }, words);
  }
  return result;
}

// Gives nothing if the command fails, having said why.
export const runAsking = (...command) => attemptAsking(...command).catch(({ message }) => notify(message));
