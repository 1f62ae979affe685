// A shot from the firer's eye: a small card that opens large, and the buttons for the player's own verdict.

import { bullets, button, html, isSpectator, sentence, show } from "../dom.js";
import { closeSheet, openSheet } from "../sheet.js";
import { Lookup } from "./lookup.js";
import * as server from "../server.js";

/** @import { BattleView, LookView } from "views" */

/** @typedef {{ look: LookView, picture: HTMLImageElement, question: { version: string } }} Fetched */

const RULINGS = { "in the open": "Clear", "in cover": "Cover", blocked: "Blocked" };
const TONES = { "in the open": "open", "in cover": "cover", blocked: "no-shot" };

// The card has one height whatever it holds, so nothing moves when it loads. It keeps the last shot until then.
export class LookCard {
  /** @type {Lookup<Fetched>} */
  #lookup = new Lookup(
    () => this.#draw(),
    () => this.#draw(),
  );
  #version = null;
  #rulings = [];
  #enlarged = null;

  constructor(element, on) {
    this.element = element;
    this.on = on;
  }

  // Shows the prompt's shot, with its rulings.
  /** @param {BattleView} live */
  showPrompt({ prompt, pause, version }) {
    this.#rulings = isSpectator
      ? []
      : Object.keys(RULINGS).filter((key) => prompt.options.some((one) => one.key === key));
    this.#show(prompt.has_a_shot && !pause && `${prompt.key} ${prompt.figure}`, { version });
  }

  /** @param {BattleView} live */
  showLine({ version }, figure, target) {
    this.#show(figure && target && `${figure} ${target}`, { version, figure, target });
  }

  #show(subject, question) {
    if (this.#isOpen && (!subject || question.version !== this.#version)) closeSheet();
    this.#version = question.version;
    this.element.hidden = !subject;
    this.#lookup.want(subject, question, () => fetchLook(question));
    this.#draw();
  }

  #draw() {
    const { value } = this.#lookup;
    const isCurrent = value?.question.version === this.#version;
    show(this.element, [value?.question, this.#rulings], () => value && this.#card(value));
    // Until the new shot has come, a tap would be about a picture that is out of date.
    for (const each of this.element.querySelectorAll("button")) each.disabled = !isCurrent;
  }

  /** @param {Fetched} fetched */
  #card({ look, picture, question }) {
    const rulings = look.is_a_close_call || look.is_ruled ? this.#rulingButtons(look) : [];
    const heading = look.is_a_close_call && rulings.length > 0 ? "Close call: have a look" : verdictOf(look);
    const words = html(
      "span",
      {},
      html("b", { class: TONES[look.verdict] }, heading),
      html("span", { class: rulings.length > 0 ? "one-line" : null }, look.seen),
    );
    const enlarge = () => this.#enlarge(question, look, 0);
    return [
      html("span", { class: "quiet one-line" }, `${look.firers[0]} to ${look.target}`),
      button([picture, words], enlarge, { class: "enlarge" }),
      rulingRow(rulings),
    ];
  }

  /** @param {LookView} look */
  #rulingButtons(look) {
    return this.#rulings.map((key) =>
      button(RULINGS[key], () => this.on.answer(key), { "aria-pressed": key === look.verdict }),
    );
  }

  async #changeFirer(question, firer) {
    const look = await server.look({ ...question, firer }).catch(this.on.notify);
    const isStillWanted = question.version === this.#version && this.#isOpen;
    if (look && isStillWanted) this.#enlarge(question, look, firer);
  }

  get #isOpen() {
    return Boolean(this.#enlarged?.closest("dialog[open]"));
  }

  // Opens at once. The small picture stands in until the large one has been drawn.
  /** @param {LookView} look */
  #enlarge(question, look, firer) {
    const picture = pictureOf(look, look.large_picture);
    picture.style.backgroundImage = `url("${look.small_picture}")`;
    const pickFirer = (name, number) =>
      button(name, () => this.#changeFirer(question, number), { "aria-pressed": number === firer });
    this.#enlarged = html(
      "div",
      { class: "enlarged" },
      picture,
      look.firers.length > 1 &&
        html("div", { class: "row", role: "group", "aria-label": "Firer" }, look.firers.map(pickFirer)),
      html("b", { class: TONES[look.verdict] }, verdictOf(look)),
      bullets([...look.shares, ...look.reasons]),
    );
    const rulings = this.#rulings.length > 0 && !look.is_barred && ["Your ruling:", this.#rulingButtons(look)];
    openSheet(`${look.firers[firer]} to ${look.target}`, this.#enlarged, rulings);
  }
}

// Gives the words and the picture together, so that neither is shown with the last shot's other.
async function fetchLook(question) {
  const look = await server.look(question);
  const picture = pictureOf(look, look.small_picture);
  await picture.decode();
  return { look, picture, question };
}

/** @param {LookView} look */
const pictureOf = (look, src) => html("img", { src, alt: `From the firer's eye: ${look.seen}` });

const rulingRow = (buttons) =>
  buttons.length > 0 && html("div", { class: "row rulings", role: "group", "aria-label": "Your ruling" }, buttons);

/** @param {LookView} look */
const verdictOf = ({ verdict, is_ruled, is_a_close_call }) =>
  sentence(verdict) + (is_ruled ? ", as you rule" : is_a_close_call ? ", a close call" : "");
