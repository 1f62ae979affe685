// How this tablet shows things. Others at the same table keep their own choices.

import { drawControl } from "./controls.js";

const THEMES = ["dark", "light", "as the tablet is"];
const EDGES = ["my own edge", "the right", "the far edge", "the left"];

// Gives the index of the stored choice. An exported replay may be in a frame that is allowed no storage.
function chosen(key, choices) {
  try {
    return Math.max(0, choices.indexOf(localStorage.getItem(`tablesight-${key}`)));
  } catch {
    return 0;
  }
}

// Gives the viewer's place, in quarter turns anticlockwise round the table from the player's edge.
export const viewRotation = () => chosen("standpoint", EDGES);

export function drawDisplayControls() {
  const control = (key, label, choices) =>
    drawControl({ label, choices, value: choices[chosen(key, choices)] }, (value) => {
      localStorage.setItem(`tablesight-${key}`, value);
      dispatchEvent(new Event("display-change"));
    });
  return [control("theme", "Theme", THEMES), control("standpoint", "I am standing at", EDGES)];
}
