// Lists the campaigns, and the ways to start one.

import { confirmed } from "../../confirmation.js";
import { button, filePicker, html, icon, iconButton, link, sentence, show } from "../../dom.js";
import { openForm } from "../../forms.js";
import { campaignCommand, campaigns } from "../../server.js";
import { tryWithProgress, upload } from "../commands.js";
import { buttonRow, card, emptyState, pageHeading, paragraph, row } from "../widgets.js";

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
  const games = buttonRow(
    Object.entries(list.games).map(([rules, title]) =>
      button([icon("plus"), title], () => createCampaign(rules), { class: "with-icon" }),
    ),
  );
  const help = "Roll one up, or type in the one that you have on paper. Each battle's result comes back by itself.";
  show(slot, list, () => [
    pageHeading("Your campaigns", "", filePicker("Import a campaign", ".json,application/json", importFile)),
    kept.length === 0
      ? emptyState("map", "Start a campaign", help, games)
      : [
          html("div", { class: "battles" }, kept.map(drawCampaign)),
          card("A new campaign", html("p", { class: "hint" }, help), games),
        ],
    binned.length > 0 && card("Deleted", binned.map(drawBinned)),
  ]);
}

/** @param {ListedCampaign} campaign */
function drawCampaign({ id, name, game, turn, summary, ended }) {
  const exporting = { class: "icon-only", "aria-label": "Export (no photos)", title: "Export (no photos)" };
  const standing = ended ? `Ended: ${ended}` : `${turn ? `Turn ${turn}` : "Not yet begun"} · ${sentence(summary)}`;
  return html(
    "section",
    { "aria-label": name, class: "listed" },
    html("div", {}, html("h3", {}, game), html("h2", {}, name), paragraph(standing)),
    row(
      link("Open", `#${id}`),
      link(icon("download"), `/api/campaigns/${id}/campaign.json`, exporting),
      iconButton("Delete", "trash-2", () => ask("bin", { campaign: id })),
    ),
  );
}

/** @param {ListedCampaign} campaign */
function drawBinned({ id, name, turn }) {
  const purge = async () =>
    (await confirmed(`Delete ${name} for good?`, "Delete the campaign", "Its battles stay in the library.")) &&
    ask("purge", { campaign: id });
  return html(
    "div",
    { class: "row binned" },
    paragraph(`${name}, turn ${turn}`),
    button("Bring it back", () => ask("bin", { campaign: id, is_binned: false })),
    button("Delete for good", purge),
  );
}
