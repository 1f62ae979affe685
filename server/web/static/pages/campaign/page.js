// The campaign pages: #all for the list, #3 for a campaign, and #3/journal for its journal.

import { byId } from "../../dom.js";
import { closeSheet } from "../../forms.js";
import { campaigns } from "../../server.js";
import { follow, notify, refreshNow } from "../commands.js";
import { drawJournal } from "./journal.js";
import { handlersFor } from "./requests.js";
import { drawSheets } from "./sheets.js";
import { drawList } from "./list.js";
import { drawTurn } from "./turn.js";
import { slots } from "../widgets.js";

/** @import { CampaignList, CampaignView, Journal } from "views" */

const [listSlot, sheets, turn] = slots(3);
sheets.id = "sheets";
turn.id = "turn";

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
  const [page, parts] = [byId("page"), list ? [listSlot] : [sheets, turn]];
  if (page.firstChild !== parts[0]) page.replaceChildren(...parts);
  page.className = list ? "" : "split campaign";
  if (list) return drawList(listSlot, list);
  if (!location.hash) history.replaceState(null, "", `#${campaign.id}`);
  const on = handlersFor(campaign);
  drawTurn(turn, campaign, Boolean(journal), on);
  if (journal) drawJournal(sheets, journal, on);
  else drawSheets(sheets, campaign, on);
  document.body.dataset.revision = campaign.revision;
}

addEventListener("hashchange", async () => {
  closeSheet();
  await refreshNow();
  sheets.scrollTo(0, 0);
});
follow("stored", fetchCampaign, draw);
