// The campaign pages: #all for the list, #3 for a campaign, and #3/journal for its journal.

import { byId } from "../../dom.js";
import { closeSheet } from "../../forms.js";
import { fromCampaigns } from "../../server.js";
import { keepUp, notify, refreshNow } from "../commands.js";
import { drawJournal } from "./journal.js";
import { handlersFor } from "./requests.js";
import { drawSheets } from "./sheets.js";
import { drawList } from "./list.js";
import { drawTurn } from "./turn.js";
import { slots } from "../widgets.js";

const [listSlot, books, turn] = slots(3);
books.id = "books";
turn.id = "turn";

// Fetches the campaign in the address, or else the one that was played last.
async function look() {
  const [wanted, tab] = location.hash.slice(1).split("/");
  const list = await fromCampaigns("all");
  const id = list.campaigns.find(({ id, is_binned }) => !is_binned && [`${id}`, ""].includes(wanted))?.id;
  if (!id) return { list };
  try {
    return { campaign: await fromCampaigns(id), journal: tab === "journal" && (await fromCampaigns(`${id}/journal`)) };
  } catch ({ message }) {
    notify(message);
    return { list };
  }
}

function draw({ list, campaign, journal }) {
  const [page, parts] = [byId("page"), list ? [listSlot] : [books, turn]];
  if (page.firstChild !== parts[0]) page.replaceChildren(...parts);
  page.className = list ? "" : "split campaign";
  if (list) return drawList(listSlot, list);
  if (!location.hash) history.replaceState(null, "", `#${campaign.id}`);
  const on = handlersFor(campaign);
  drawTurn(turn, campaign, Boolean(journal), on);
  if (journal) drawJournal(books, journal, on);
  else drawSheets(books, campaign, on);
  document.body.dataset.revision = campaign.revision;
}

addEventListener("hashchange", async () => {
  closeSheet();
  await refreshNow();
  books.scrollTo(0, 0);
});
keepUp(look, draw, "stored");
