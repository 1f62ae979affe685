// The pictures of figures, characters and miniatures. Each is its portrait, or else the camera's close-up.

import { button, classes, html, icon, isSpectator } from "./dom.js";
import { openPortraitPicker } from "./portrait-picker.js";
import { campaignCommand, fileUrl, setupCommand } from "./server.js";

/** @import { BattleView, CampaignView, OwnedMiniature, Tile } from "views" */

const portraitUrl = (digest) => digest && `/api/portraits/${digest}.jpg`;
const closeUpUrl = (id, v) => fileUrl("portrait.jpg", { kind: "figure", id, v });

// Draws a square picture, whose size is --picture. With no address it shows an outline of a person.
function drawPicture(src, caption = "") {
  const error = ({ target }) => target.replaceWith(icon("user-round"));
  return html(
    "span",
    { class: classes("picture", !src && "is-missing") },
    src ? html("img", { src, alt: "", error }) : icon("user-round"),
    caption && html("span", { class: "tab-number" }, caption),
  );
}

/**
 * Draws a figure that is on the table or has left it, or returns null if there is no picture of it. `withTab` adds the
 * number on its miniature's strip.
 * @param {string} id @param {BattleView} battle
 */
export function drawFigurePicture(id, { portraits, tabs, camera, table, removed }, { withTab = false } = {}) {
  const miniature = [...table.figures, ...removed].find((each) => each.id === id)?.miniature;
  const isTracked = Boolean(miniature && id in tabs && camera?.frame) && !isSpectator;
  const closeUp = isTracked && `/api/miniature.jpg?${new URLSearchParams({ id: miniature, frame: `${camera.frame}` })}`;
  const src = portraitUrl(portraits[id]) || closeUp;
  return src ? drawPicture(src, withTab && id in tabs && camera ? `tab ${tabs[id]}` : "") : null;
}

/** @param {OwnedMiniature} miniature */
export const drawMiniaturePicture = ({ id, portrait, has_picture }, edition) =>
  drawPicture(portraitUrl(portrait) || (has_picture && closeUpUrl(id, edition)));

/** @param {Partial<Tile>} tile @param {CampaignView} campaign */
export const drawCharacterPicture = ({ subject, miniature }, { portraits, with_pictures, edition }) =>
  drawPicture(
    portraitUrl(portraits[subject]?.digest) || (with_pictures.includes(miniature) && closeUpUrl(miniature, edition)),
  );

/** @param {OwnedMiniature} miniature */
export const pickMiniaturePortrait = (miniature, edition) =>
  openPortraitPicker({
    name: miniature.name,
    picture: drawMiniaturePicture(miniature, edition),
    canRemove: Boolean(miniature.portrait),
    save: (ticket) => setupCommand("set-portrait", { miniature: miniature.id, ticket }),
  });

/** Draws a character's picture as the button that changes it. @param {Partial<Tile>} tile @param {CampaignView} campaign */
export function drawCharacterPortraitButton(tile, campaign) {
  const pick = () =>
    openPortraitPicker({
      name: tile.label,
      picture: drawCharacterPicture(tile, campaign),
      canRemove: Boolean(campaign.portraits[tile.subject]?.is_own),
      save: (ticket) => campaignCommand("set-portrait", { campaign: campaign.id, subject: tile.subject, ticket }),
    });
  return button([drawCharacterPicture(tile, campaign), html("span", { class: "camera-mark" }, icon("camera"))], pick, {
    class: "portrait-button",
    "aria-label": `Portrait of ${tile.label}`,
  });
}
