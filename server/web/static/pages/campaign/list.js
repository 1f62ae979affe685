// Lists the campaigns, and the ways to start one.

import { button, filePicker, html, link, sentence, show } from "../../dom.js";
import { openForm } from "../../forms.js";
import { askCampaigns, fromCampaigns, sendFile } from "../../server.js";
import { trying } from "../commands.js";
import { card, mainButton, note, row, tightRow } from "../widgets.js";

const open = ({ campaign }) => void (location.hash = campaign);
const ask = (name, fields) => trying("Working…", () => askCampaigns(name, fields));

async function createCampaign(rules) {
  const form = await trying("Opening…", () => fromCampaigns(`founding/${rules}`));
  if (form) openForm(form, (values) => askCampaigns("found", { rules, values }).then(open));
}

const importFile = (file) =>
  trying(`Reading ${file.name}…`, async (onProgress) => {
    const ticket = await sendFile("campaign", file, onProgress);
    onProgress(1);
    open(await askCampaigns("import", { ticket }));
  });

export function drawList(slot, list) {
  const [kept, binned] = [false, true].map((wanted) => list.campaigns.filter(({ is_binned }) => is_binned === wanted));
  show(slot, list, () => [
    html("h1", {}, "Your campaigns"),
    html("div", { class: "battles" }, kept.map(drawCampaign)),
    card(
      "A new campaign",
      note("Roll one up, or type in the one that you have on paper. Its battles report back by themselves."),
      row(Object.entries(list.games).map(([rules, title]) => mainButton(title, () => createCampaign(rules)))),
      row(filePicker("Import a campaign", ".json,application/json", importFile)),
    ),
    binned.length > 0 && card("Deleted", binned.map(drawBinned)),
  ]);
}

function drawCampaign({ id, name, game, turn, summary, ended }) {
  return html(
    "section",
    { "aria-label": name },
    html("h2", {}, name),
    html("p", {}, ended ? `Ended: ${ended}` : `${turn ? `Turn ${turn}` : "Not yet begun"} · ${sentence(summary)}`),
    note(game),
    tightRow(
      link("Open", `#${id}`),
      link("Export (no photos)", `/api/campaigns/${id}/campaign.json`),
      button("Delete", () => ask("bin", { campaign: id })),
    ),
  );
}

function drawBinned({ id, name, turn }) {
  const purge = () =>
    confirm(`Delete ${name} for good? Its battles stay in the library.`) && ask("purge", { campaign: id });
  return html(
    "div",
    { class: "row title" },
    note(`${name}, turn ${turn}`),
    button("Bring it back", () => ask("bin", { campaign: id, is_binned: false })),
    button("Delete for good", purge),
  );
}
