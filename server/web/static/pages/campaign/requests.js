// Sends the commands of the campaign that is shown.

import { openForm } from "../../forms.js";
import { closeSheet } from "../../sheet.js";
import { campaignCommand, campaigns, formSender } from "../../server.js";
import { tryWithProgress, withProgress } from "../commands.js";

/** @import { CampaignView, Form } from "views" */

/** @type {CampaignView} */
let shown = null;

// A request names the revision that is on show, so that another tablet's change is not answered unseen.
const send = (name, fields) => campaignCommand(name, { campaign: shown.id, revision: shown.revision, ...fields });

const act = (name, fields) => tryWithProgress("Working…", () => send(name, fields));

function sender(name, fieldsOf) {
  const sendForm = formSender(
    () => shown.revision,
    (values, revision) => send(name, { ...fieldsOf(values), revision }),
  );
  return (values) => withProgress("Saving…", () => sendForm(values));
}

// Returns only the changed values, so that another tablet's edits to the others are kept.
/** @param {Form} form */
function changesTo({ controls }, values) {
  const compared = controls.filter(({ is_always_sent }) => !is_always_sent);
  const before = new Map(compared.map(({ field, value }) => [field, JSON.stringify(value)]));
  return Object.fromEntries(Object.entries(values).filter(([field, now]) => JSON.stringify(now) !== before.get(field)));
}

const on = {
  answer(answer) {
    closeSheet();
    act("answer", { answer });
  },
  goTo: (moment) => act("go-to", { moment }),
  takeResult: () => act("take-result"),
  newEntry: () => sender("write", (text) => ({ text })),
  async goToBattle(afresh) {
    if (await act("go-to-battle", { afresh })) location.assign("/battle");
  },
  async openForm(form, subject = null) {
    const blank = await tryWithProgress("Opening…", () => campaigns.form(shown.id, form, subject));
    const submit = sender("file", (values) => ({ form, subject, values: values && changesTo(blank, values) }));
    const revise = (values) => campaigns.revise(shown.id, form, { subject, values });
    if (blank) openForm(blank, submit, { revise });
  },
};

export function handlersFor(campaign) {
  shown = campaign;
  return on;
}
