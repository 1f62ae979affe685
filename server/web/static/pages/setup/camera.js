// The first step: the table's size, the camera, and how good its picture is.

import { confirmed } from "../../confirmation.js";
import { button, classes, filePicker, html, icon, patch, PHOTO_FILES, sentence, show, svg } from "../../dom.js";
import { drawField } from "../../controls.js";
import { MM_PER_INCH } from "../../plan.js";
import * as server from "../../server.js";
import { importSetupFile, refreshNow, run } from "../commands.js";
import { card, drawVerdict, headingRow, note, row, select, titleRow, toggle, verdict } from "../widgets.js";
import { minus, plus, rectangle } from "../terrain/geometry.js";
import { drawMounting, SHEET } from "./drawings.js";
import { drawSize, prefer } from "./size.js";

/** @import { MountingAdvice, PictureQuality, SetupView } from "views" */
/** @import { StepState } from "./page.js" */

const MAGNIFIED = 480;
const BARE_ADDRESS = /^https?:\/\/[^/]+\/?$/i;
const MAINS = [50, 60].map((hertz) => [hertz, `${hertz} Hz`]);

let connected = null;
let magnified = [0.5, 0.5];
let magnifierUrl = null;
const magnifier = html("img", {
  class: "magnifier",
  alt: "The camera's own pixels, where the square is",
  load: loadMagnifier,
});

// Loads the newest picture once the last has arrived, so that a slow network still shows some.
function loadMagnifier() {
  if (magnifier.complete && magnifier.getAttribute("src") !== magnifierUrl) magnifier.src = magnifierUrl;
}

async function listCameras() {
  connected ??= {};
  connected = (await server.setupCommand("list-cameras").catch(() => ({ cameras: {} }))).cameras;
  refreshNow();
}

const choose = (source) => run("choose-camera", { source }, "Opening the camera…");

export const photoPicker = (label) => filePicker(label, PHOTO_FILES, (file) => importSetupFile("photo", file));

/** @param {SetupView} view */
function drawSources({ source, address: known }) {
  const choice = (name, label, help) =>
    toggle([label, help && html("small", {}, help)], name === source, () => choose(name));
  const address = html("input", {
    type: "url",
    "aria-label": "The stream's address",
    placeholder: "http://192.168.1.20:8080/video",
    autocapitalize: "off",
    value: known,
    keydown: ({ key }) => void (key === "Enter" && choose(address.value)),
  });
  return card(
    "Your camera",
    Object.entries(connected).map(([source, label]) => choice(source, label)),
    titleRow(
      note(Object.keys(connected).length > 0 ? "Not the one?" : "No camera is plugged in."),
      button("Look again", listCameras),
    ),
    html(
      "details",
      { open: source === "stream" ? "" : null },
      html("summary", {}, "An old phone, with a camera app"),
      row(
        address,
        button("Connect", () => choose(address.value)),
      ),
    ),
    html("h3", {}, "Or play without one"),
    html(
      "div",
      { class: "thirds" },
      photoPicker([icon("image"), "A photo", html("small", {}, "of your table")]),
      choice("drawn", [icon("pencil-line"), "Drawn"], "played by finger"),
      choice("simulated", [icon("camera"), "Practice"], "a simulated camera"),
    ),
  );
}

function drawVideoAddress(bare) {
  const address = `${bare.replace(/\/$/, "")}/video`;
  return button(`Try ${address}`, () => choose(address));
}

/** @param {SetupView} view @param {PictureQuality} seen */
function drawPicture({ camera, source, address, lens, preferences }, seen) {
  if (!seen)
    return card(
      "The picture",
      camera.trouble ? verdict(false, sentence(camera.trouble)) : note(`Waiting for ${camera.label}…`),
      camera.trouble && BARE_ADDRESS.test(address) && drawVideoAddress(address),
    );
  const mains = select("Mains", MAINS, preferences.mains_hz, (mains_hz) => prefer({ mains_hz }));
  const refocus = async () =>
    (!lens ||
      (await confirmed("Focus again?", "Focus", "Focusing changes the scale, so the lens calibration is dropped."))) &&
    run("forget-lens");
  return card(
    "The picture",
    note(
      `${camera.label}, ${seen.size.join(" × ")} pixels. All of the table should be in view. Tap it to magnify a spot.`,
    ),
    html("div", { class: "gauges" }, magnifier, html("div", { id: "gauges", class: "slot" })),
    /^(picamera|usb:)/.test(source) && [
      button("Focus again", refocus),
      drawField("Your lights flicker at", "60 Hz in the Americas.", mains),
    ],
  );
}

/** @param {PictureQuality} seen */
const drawGauges = ({ focus_score, focus, light }) => [
  html(
    "label",
    { class: "meter" },
    `Focus ${focus_score ?? "?"}`,
    html("meter", { max: 100, low: 40, high: 69, optimum: 100, value: focus_score ?? 0 }),
  ),
  [focus, light].map(drawVerdict),
];

/** @param {SetupView} view */
function drawAdvice({ mountings, preferences }, units) {
  const field = (label, key) =>
    units.field(label, Math.round(units.number(preferences[key] / MM_PER_INCH)) / units.perInch, (inches) =>
      prefer({ [key]: inches * MM_PER_INCH }),
    );
  /** @param {MountingAdvice} mounting */
  const entry = ({ camera, height_mm, smallest_tag_mm, has_room, is_suitable }) =>
    html(
      "tr",
      { class: classes(!is_suitable && "unsuitable") },
      html("th", { scope: "row" }, camera),
      html("td", {}, units.text(Math.round(height_mm / MM_PER_INCH))),
      html("td", {}, `${smallest_tag_mm} mm`),
      html("td", {}, is_suitable ? "Yes" : has_room ? "Needs big tags" : "No room"),
    );
  return card(
    "Which camera fits",
    html("div", {}, field("Floor to ceiling", "ceiling_mm"), field("Floor to table top", "table_top_mm")),
    html("table", {}, headingRow("Camera", "Above the table", "Smallest tag", "Fits"), mountings.map(entry)),
    note("Hang it over the middle, looking straight down, with the picture's long side along the table's."),
  );
}

/** @param {StepState<PictureQuality>} step */
function showScene({ view, seen, units, scene }) {
  if (view.source === "drawn") return scene.showTable(view);
  if (!seen) {
    const fitting = view.mountings.filter(({ is_suitable }) => is_suitable);
    const best = fitting.find(({ camera }) => camera.includes("Module 3")) ?? fitting[0] ?? view.mountings[2];
    return scene.showDrawing(SHEET, [best, view.size, view.preferences], (plan) =>
      drawMounting(plan, view, best, units),
    );
  }
  const half = seen.size.map((side) => MAGNIFIED / side / 2);
  const corners = rectangle(minus(magnified, half), plus(magnified, half));
  const square = (plan, pointOf) => svg("path", { class: "tape", d: plan.path(corners.map(pointOf), true) });
  const tap = (shares) =>
    (magnified = shares.map((share, axis) => Math.min(Math.max(share, half[axis]), 1 - half[axis])));
  scene.showCamera(view, seen.size, magnified, square, { tap });
  const [x, y] = magnified.map((share) => Math.min(Math.max(share, 0), 1));
  magnifierUrl = server.fileUrl("camera.jpg", { x, y, v: `${view.edition}-${view.frames_read}` });
  loadMagnifier();
}

export const cameraStep = {
  title: "Camera",
  isWanted: () => true,
  measure: () => server.view("picture"),
  /** @param {StepState<PictureQuality>} step */
  draw(step) {
    const { view, seen, units } = step;
    const [picture, size, sources, advice] = [2, 0, 1, 3].map((index) => step.slots[index]);
    if (!connected) listCameras();
    showScene(step);
    patch(size, drawSize("Your table", view, units));
    show(sources, [connected, view.source, view.address], () => drawSources(view));
    const state = [view.camera?.label, seen?.size ?? view.camera?.trouble, view.address, Boolean(view.lens)];
    const wasShown = picture.childElementCount > 0;
    show(picture, state, () => view.camera && drawPicture(view, seen));
    if (!wasShown && view.camera && size.dataset.settled) picture.scrollIntoView({ block: "center" });
    size.dataset.settled = true;
    if (seen) show(picture.querySelector("#gauges"), seen, () => drawGauges(seen));
    patch(advice, drawAdvice(view, units));
    return { onward: view.source && "Next" };
  },
};
