// Commands that the server may answer with a question before it runs them.

import { confirmed } from "../confirmation.js";
import { button, byId } from "../dom.js";
import { closeSheet, openSheet } from "../sheet.js";
import { runOrThrow, showError } from "./commands.js";
import { paragraph } from "./widgets.js";

/** @import { Question, SetupAnswers } from "views" */
/** @import { Sender } from "../server.js" */

// Asks the question, and returns the number of the player's choice, or null for none.
/** @param {Question} asked */
async function ask({ question, choices }) {
  if (choices.length === 1) return (await confirmed("Are you sure?", choices[0], question)) ? 0 : null;
  return new Promise((resolve) => {
    const choice = (label, number) =>
      button(label, () => {
        resolve(number);
        closeSheet();
      });
    byId("sheet").addEventListener("close", () => resolve(null), { once: true });
    openSheet("Which do you want?", paragraph(question), [button("Cancel", closeSheet), choices.map(choice)]);
  });
}

/** @type {Sender<SetupAnswers>} Like `runOrThrow`, but it asks any question, and returns null if the player declines. */
export async function runAskingOrThrow(name, fields, words) {
  /** @type {any} */
  let result = await runOrThrow(name, fields, words);
  while (result.question) {
    const choice = await ask(result);
    if (choice === null) return null;
    result = await runOrThrow(name, { ...fields, answer: { question: result.question, choice } }, words);
  }
  return result;
}

/** @type {Sender<SetupAnswers>} */
export const runAsking = (name, fields, words) => runAskingOrThrow(name, fields, words).catch(showError);
