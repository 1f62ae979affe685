// Speaks one phrase at a time: results first, and then what is wanted. The choice belongs to this tablet alone.

import { isMuted } from "./sounds.js";

const KEY = "tablesight-read-aloud";
const MAX_OLD_RESULTS = 4;
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

let results = [];
let wanted = [];
// The utterance is held because Safari drops the events of one that has been garbage collected.
/** @type {{ text: string, isAResult: boolean, utterance: SpeechSynthesisUtterance } | null} */
let current = null;
let isUnlocked = false;

export const canSpeak = "speechSynthesis" in window;

export const isReadingAloud = () => canSpeak && localStorage.getItem(KEY) === "on";

export function setReadingAloud(isOn) {
  localStorage.setItem(KEY, isOn ? "on" : "off");
  hush();
  say(["The battle will be read aloud."], []);
}

export function say(newResults, newlyWanted) {
  if (!isReadingAloud() || isMuted()) return;
  // When play outruns the voice, the oldest results are stale.
  if (newResults.length > 0) results = [...results.slice(-MAX_OLD_RESULTS), ...newResults];
  wanted = [...new Set([...wanted, ...newlyWanted])];
  // Before the first tap, Safari ignores an utterance and never says that it has ended.
  if (!current || !(speechSynthesis.speaking || speechSynthesis.pending)) sayNext();
}

// Drops what is no longer wanted, even in the middle of saying it. A result is never cut off.
export function keepOnly(stillWanted) {
  wanted = wanted.filter((text) => stillWanted.includes(text));
  if (current && !current.isAResult && !stillWanted.includes(current.text)) cutOff();
}

export function hush() {
  [results, wanted] = [[], []];
  if (current) cutOff();
}

function cutOff() {
  current = null;
  speechSynthesis.cancel();
}

function sayNext() {
  const isAResult = results.length > 0;
  const text = (isAResult ? results : wanted).shift();
  current = text ? { text, isAResult, utterance: new SpeechSynthesisUtterance(spelledOut(text)) } : null;
  if (!current) return;
  const { utterance } = current;
  utterance.onend = utterance.onerror = () => current?.utterance === utterance && sayNext();
  speechSynthesis.speak(utterance);
}

const inWords = (number) => NUMBERS[Number(number)] ?? number;

const inchesInWords = (number) =>
  ({ 0.5: "half an inch", 1: "one inch" })[Number(number)] ?? `${inWords(number)} inches`;

const spelledOut = (text) =>
  text
    .replace(/(\d+(?:\.\d+)?)"/g, (_, number) => inchesInWords(number))
    .replace(/(\d+)\+(?!\d)/g, (_, number) => `${inWords(number)} or more`)
    .replace(/(\d)\+(?=\d)/g, "$1 plus ")
    .replace(/\+(?=\d)/g, "plus ")
    .replace(/(^|[\s(])[-−](?=\d)/g, "$1minus ")
    .replace(/°/g, " degrees")
    .replace(/ · /g, ", ");

// After each page load, Safari stays silent until it has spoken during a tap. It does not count every touch as one.
function unlock() {
  if (isUnlocked || !isReadingAloud()) return;
  const silence = Object.assign(new SpeechSynthesisUtterance(" "), { volume: 0, onend: () => (isUnlocked = true) });
  speechSynthesis.speak(silence);
}

for (const type of ["touchend", "click", "keydown"]) addEventListener(type, unlock, { capture: true });
