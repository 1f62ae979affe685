// Draws a campaign's name and actions, and its tabs in the navigation.

import { byId, html, icon, iconButton, link, sentence, show } from "../../dom.js";
import { pageHeading } from "../widgets.js";

/** @import { CampaignView } from "views" */

const tabs = html("nav", { class: "subpages", "aria-label": "This campaign", hidden: "" });
byId("frame").append(tabs);
// From other pages the navigation leads to the campaign that was played last, and from here to the list.
byId("frame").querySelector('a[href="/campaign"]')?.setAttribute("href", "/campaign#all");

/** @param {CampaignView} campaign With none, there are no tabs. */
export function drawTabs(campaign, showsJournal) {
  const tab = (label, href, isCurrent) => html("a", { href, "aria-current": isCurrent ? "page" : null }, label);
  const id = campaign?.id;
  tabs.hidden = !id;
  show(tabs, [id, showsJournal], () => [
    tab("Sheets", `#${id}`, !showsJournal),
    tab("Journal", `#${id}/journal`, showsJournal),
  ]);
}

/** @param {Element} slot @param {CampaignView} campaign */
export function drawHeading(slot, { id, heading: { name, summary } }, on) {
  const printing = { class: "icon-only", "aria-label": "Print", title: "Print", target: "_blank" };
  show(slot, [id, name, summary], () =>
    pageHeading(
      name,
      sentence(summary),
      link(icon("printer"), `/api/campaigns/${id}/sheets.pdf`, printing),
      iconButton("Options", "sliders-horizontal", () => on.openForm("options")),
    ),
  );
}
