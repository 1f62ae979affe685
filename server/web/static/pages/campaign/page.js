// The campaign pages: #all for the list, #3 for a campaign, and #3/journal for its journal.

import { byId, classes, html } from "../../dom.js";
import { closeSheet } from "../../sheet.js";
import { campaigns } from "../../server.js";
import { follow, notify, refreshNow } from "../commands.js";
import { drawHeading, drawTabs } from "./heading.js";
import { drawJournal } from "./journal.js";
import { handlersFor } from "./requests.js";
import { drawSheets } from "./sheets.js";
import { drawList } from "./list.js";
import { drawOnward, drawTurn } from "./turn.js";
import { slots } from "../widgets.js";

/** @import { CampaignList, CampaignView, Journal } from "views" */

const [listSlot] = slots(1);
const [heading, turn, sheets, onward] = ["heading", "turn", "sheets", "onward"].map((id) =>
  html("div", { id, class: "slot" }),
);
const scroller = html("div", { id: "campaign" }, heading, turn, sheets);
let lastPrompt = "";

// Fetches the campaign in the address, or else the one that was played last.
async function fetchCampaign() {
  const [wanted, tab] = location.hash.slice(1).split("/");
  const list = await campaigns.list();
  const id = list.campaigns.find(({ id, is_binned }) => !is_binned && [`${id}`, ""].includes(wanted))?.id;
  if (!id) return { list };
  try {
    return { campaign: await campaigns.view(id), journal: tab === "journal" && (await campaigns.journal(id)) };
  } catch ({ message }) {
    notify(message);
    return { list };
  }
}

/** @param {{ list?: CampaignList, campaign?: CampaignView, journal?: Journal }} view */
function draw({ list, campaign, journal }) {
  const [page, parts] = [byId("page"), list ? [listSlot] : [scroller, onward]];
  if (page.firstChild !== parts[0]) page.replaceChildren(...parts);
  page.className = list ? "" : classes("split campaign", journal && "shows-journal");
  document.title = `${campaign?.heading.name ?? "Campaigns"} · Tablesight`;
  drawTabs(campaign, Boolean(journal));
  if (list) return drawList(listSlot, list);
  if (!location.hash) history.replaceState(null, "", `#${campaign.id}`);
  const on = handlersFor(campaign);
  drawHeading(heading, campaign, on);
  drawTurn(turn, campaign, on);
  drawOnward(onward, campaign, on);
  // On an upright screen, a new question would otherwise be above the sheet that was tapped.
  if (campaign.prompt.text !== lastPrompt && !journal) scroller.scrollTo(0, 0);
  lastPrompt = campaign.prompt.text;
  if (journal) drawJournal(sheets, journal, on);
  else drawSheets(sheets, campaign, on);
  document.body.dataset.revision = campaign.revision;
}

addEventListener("hashchange", async () => {
  closeSheet();
  await refreshNow();
  for (const each of [scroller, sheets]) each.scrollTo(0, 0);
});
follow("stored", fetchCampaign, draw);
