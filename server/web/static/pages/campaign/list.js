// Lists the campaigns, and the ways to start one.

import { confirmed } from "../../confirmation.js";
import { button, filePicker, html, link, sentence, show } from "../../dom.js";
import { openForm } from "../../forms.js";
import { campaignCommand, campaigns } from "../../server.js";
import { tryWithProgress, upload } from "../commands.js";
import { card, mainButton, note, paragraph, row, tightRow, titleRow } from "../widgets.js";

/** @import { CampaignId, CampaignList, ListedCampaign } from "views" */

/** @param {CampaignId} answer */
const open = ({ campaign }) => void (location.hash = String(campaign));
const ask = (name, fields) => tryWithProgress("Working…", () => campaignCommand(name, fields));

async function createCampaign(rules) {
  const form = await tryWithProgress("Opening…", () => campaigns.foundingForm(rules));
  if (form) openForm(form, (values) => campaignCommand("create", { rules, values }).then(open));
}

const importFile = (file) => upload("campaign", file, (ticket) => campaignCommand("import", { ticket }).then(open));

/** @param {Element} slot @param {CampaignList} list */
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

/** @param {ListedCampaign} campaign */
function drawCampaign({ id, name, game, turn, summary, ended }) {
  return html(
    "section",
    { "aria-label": name },
    html("h2", {}, name),
    paragraph(ended ? `Ended: ${ended}` : `${turn ? `Turn ${turn}` : "Not yet begun"} · ${sentence(summary)}`),
    note(game),
    tightRow(
      link("Open", `#${id}`),
      link("Export (no photos)", `/api/campaigns/${id}/campaign.json`),
      button("Delete", () => ask("bin", { campaign: id })),
    ),
  );
}

/** @param {ListedCampaign} campaign */
function drawBinned({ id, name, turn }) {
  const purge = async () =>
    (await confirmed(`Delete ${name} for good?`, "Delete the campaign", "Its battles stay in the library.")) &&
    ask("purge", { campaign: id });
  return titleRow(
    note(`${name}, turn ${turn}`),
    button("Bring it back", () => ask("bin", { campaign: id, is_binned: false })),
    button("Delete for good", purge),
  );
}
