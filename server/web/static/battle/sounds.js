// Makes the battle's short sounds. Whether they are muted belongs to this tablet alone.

const KEY = "tablesight-muted";
const GAP_SECONDS = 0.08;
const MAX_WAIT_SECONDS = 2;

// Each note is [hertz, start, seconds]. A sound with a `bend` slides to that multiple of each note's pitch.
// None starts under 300 Hz, as a tablet's speakers give little there.
// prettier-ignore
const SOUNDS = {
  "in place": { wave: "sine", volume: 0.3, notes: [[880, 0, 0.09], [1319, 0.07, 0.16]] },
  "too far": { wave: "triangle", volume: 0.4, notes: [[311, 0, 0.12], [311, 0.15, 0.14]] },
  hit: { wave: "square", volume: 0.12, bend: 0.2, notes: [[988, 0, 0.14]] },
  casualty: { wave: "triangle", volume: 0.4, bend: 0.94, notes: [[494, 0, 0.16], [415, 0.13, 0.16], [330, 0.26, 0.3]] },
  "your turn": { wave: "sine", volume: 0.3, notes: [[523, 0, 0.2], [659, 0.11, 0.2], [784, 0.22, 0.32]] },
};

/** @type {AudioContext | null} */
let context = null;
let busyUntil = 0;

export const isMuted = () => localStorage.getItem(KEY) === "on";

export function setMuted(isOn) {
  localStorage.setItem(KEY, isOn ? "on" : "off");
  if (!isOn) return wake();
  context?.close();
  [context, busyUntil] = [null, 0];
}

// Plays the sounds one after another. Any that could not be heard promptly is left out.
export function play(names) {
  if (isMuted() || context?.state !== "running") return;
  for (const name of names) {
    const start = Math.max(context.currentTime, busyUntil);
    if (start > context.currentTime + MAX_WAIT_SECONDS) return;
    const sound = SOUNDS[name];
    const ends = sound.notes.map(([hertz, after, seconds]) => playNote(sound, hertz, start + after, seconds));
    busyUntil = Math.max(...ends) + GAP_SECONDS;
  }
}

// Schedules a note, and gives the time at which it ends.
function playNote({ wave, volume, bend = 1 }, hertz, start, seconds) {
  const [oscillator, loudness, end] = [context.createOscillator(), context.createGain(), start + seconds];
  oscillator.type = wave;
  oscillator.frequency.setValueAtTime(hertz, start);
  oscillator.frequency.exponentialRampToValueAtTime(hertz * bend, end);
  // A note that starts or stops at full volume clicks.
  loudness.gain.setValueAtTime(0, start);
  loudness.gain.linearRampToValueAtTime(volume, start + 0.008);
  loudness.gain.exponentialRampToValueAtTime(0.005, end);
  oscillator.connect(loudness).connect(context.destination);
  oscillator.start(start);
  oscillator.stop(end);
  return end;
}

// Safari starts its audio only during a tap, and stops it again whenever the tablet sleeps.
function wake() {
  if (isMuted()) return;
  context ??= new AudioContext();
  // This is refused if the tap goes on to mute the page, or there is nothing to play through.
  if (context.state !== "running") context.resume().catch(() => {});
}

for (const type of ["touchend", "click", "keydown"]) addEventListener(type, wake, { capture: true });
