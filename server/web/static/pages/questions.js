// Commands that the server may answer with a question before it runs them.

import { button, byId, html } from "../dom.js";
import { closeSheet, openSheet } from "../forms.js";
import { attempt, notify } from "./commands.js";

// Asks the question, and returns the number of the player's choice, or null for none.
function ask({ question, choices }) {
  if (choices.length === 0) return confirm(question) ? 0 : null;
  return new Promise((resolve) => {
    const choice = (label, number) => button(label, () => closeSheet(resolve(number)));
    byId("sheet").addEventListener("close", () => resolve(null), { once: true });
    openSheet("Which do you want?", html("p", {}, question), [button("Cancel", closeSheet), choices.map(choice)]);
  });
}

// Runs a command and returns its result, or null if the player declines. An error is thrown, for a form to show.
export async function attemptAsking(name, fields, words) {
  let result = await attempt(name, fields, words);
  while (result.question) {
    const choice = await ask(result);
    if (choice === null) return null;
    result = await attempt(name, { ...fields, answer: { question: result.question, choice } }, words);
  }
  return result;
}

// Runs a command in the same way, but shows any error and returns nothing.
export const runAsking = (...command) => attemptAsking(...command).catch(({ message }) => notify(message));
