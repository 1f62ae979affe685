// Reads the enemy's orders aloud. The choice belongs to this tablet alone.

/** @import { BattleView } from "views" */

const KEY = "tablesight-read-aloud";
let lastRead = null;
let isUnlocked = false;

export const canSpeak = "speechSynthesis" in window;

export const isReadingAloud = () => canSpeak && localStorage.getItem(KEY) === "on";

export function setReadingAloud(isOn) {
  localStorage.setItem(KEY, isOn ? "on" : "off");
  say(isOn ? "Orders will be read aloud." : "");
}

/** @param {BattleView} live */
export function readOrder({ prompt, table }) {
  const isAnOrder = table.figures.some(({ id, side }) => id === prompt.figure && side === "enemy");
  if (prompt.text === lastRead || prompt.key === "thinking") return;
  lastRead = prompt.text;
  if (isAnOrder && isReadingAloud()) say(prompt.text);
}

// After each page load, Safari stays silent until it has spoken during a tap. It does not count every touch as one.
function unlock() {
  if (isUnlocked || !isReadingAloud()) return;
  const silence = Object.assign(new SpeechSynthesisUtterance(" "), { volume: 0, onend: () => (isUnlocked = true) });
  speechSynthesis.speak(silence);
}

for (const type of ["touchend", "click", "keydown"]) addEventListener(type, unlock, { capture: true });

function say(text) {
  speechSynthesis.cancel();
  const spoken = text.replace(/(\d)"/g, "$1 inches").replace(/(\d)\+/g, "$1 or more");
  if (spoken) speechSynthesis.speak(new SpeechSynthesisUtterance(spoken));
}
