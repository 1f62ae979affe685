// The first step: the table's size, the camera, and how good its picture is.

import { button, classes, filePicker, html, patch, sentence, show, svg } from "../../dom.js";
import { drawField } from "../../forms.js";
import { MM_PER_INCH } from "../../plan.js";
import * as server from "../../server.js";
import { refreshNow, run, send } from "../commands.js";
import { card, note, row, select, toggle, verdict } from "../widgets.js";
import { drawMounting, SHEET } from "./drawings.js";
import { drawSize, prefer } from "./size.js";

const MAGNIFIED = 480;

let connected = null;
let magnified = [0.5, 0.5];
const magnifier = html("img", { class: "magnifier", alt: "The camera's own pixels, where the square is" });

async function listCameras() {
  connected ??= [];
  connected = (await server.setupCommand("list-cameras").catch(() => ({ cameras: [] }))).cameras;
  refreshNow();
}

export const photoPicker = (label) =>
  filePicker(label, "image/jpeg,image/png,image/webp", (file) => send("photo", file));

function drawSources({ source, address: known }) {
  const choose = (source) => run("choose-camera", { source }, "Opening the camera…");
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
    "What will watch it",
    connected.map(({ source, label }) => choice(source, label)),
    html(
      "div",
      { class: "row title" },
      note(connected.length > 0 ? "Not the one?" : "No camera is plugged in."),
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
    html("h3", {}, "No camera yet"),
    html(
      "div",
      { class: "thirds" },
      photoPicker(["A photo", html("small", {}, "of your table")]),
      choice("drawn", "Drawn", "played by finger"),
      choice("simulated", "Practice", "a simulated camera"),
    ),
  );
}

function drawPicture({ camera, source, preferences }, seen) {
  if (!seen)
    return card(
      "The picture",
      camera.trouble ? verdict(false, sentence(camera.trouble)) : note(`Waiting for ${camera.label}…`),
    );
  const mains = select(
    "Mains",
    [
      [50, "50 Hz"],
      [60, "60 Hz"],
    ],
    preferences.mains_hz,
    (mains_hz) => prefer({ mains_hz }),
  );
  const refocus = () =>
    confirm("Focusing changes the scale, so any lens calibration is dropped.") && run("forget-lens");
  return card(
    "The picture",
    note(
      `${camera.label}, ${seen.size.join(" × ")} pixels. All of the table should be in view. Tap it to magnify a spot.`,
    ),
    html("div", { class: "gauges" }, magnifier, html("div", { id: "gauges", class: "slot" })),
    source === "picamera" && [
      button("Focus again", refocus),
      drawField("Your lights flicker at", "60 Hz in the Americas.", mains),
    ],
  );
}

const drawGauges = ({ focus, exposure }) => [
  html(
    "label",
    { class: "meter" },
    `Focus ${focus.score ?? "?"}`,
    html("meter", { max: 100, low: 40, high: 69, optimum: 100, value: focus.score ?? 0 }),
  ),
  verdict(focus.is_good, focus.text),
  verdict(exposure.is_good, exposure.text),
];

function drawAdvice({ mountings, preferences }, units) {
  const field = (label, key) =>
    units.field(label, Math.round(units.number(preferences[key] / MM_PER_INCH)) / units.perInch, (inches) =>
      prefer({ [key]: inches * MM_PER_INCH }),
    );
  const entry = ({ camera, height_mm, smallest_tag_mm, has_room, is_suitable }) =>
    html(
      "tr",
      { class: classes(!is_suitable && "unfit") },
      html("th", { scope: "row" }, camera),
      html("td", {}, units.text(Math.round(height_mm / MM_PER_INCH))),
      html("td", {}, `${smallest_tag_mm} mm`),
      html("td", {}, is_suitable ? "Yes" : has_room ? "Big tags" : "No room"),
    );
  const headings = ["Camera", "Above the table", "Smallest tag", "Fits"].map((words) =>
    html("th", { scope: "col" }, words),
  );
  return card(
    "Which camera fits",
    html("div", {}, field("Floor to ceiling", "ceiling_mm"), field("Floor to table top", "table_top_mm")),
    html("table", {}, html("tr", {}, headings), mountings.map(entry)),
    note("Hang it over the middle, looking straight down, with the picture's long side along the table's."),
  );
}

function showScene({ view, seen, units, scene }) {
  if (view.source === "drawn") return scene.showTable(view);
  if (!seen) {
    const fitting = view.mountings.filter(({ is_suitable }) => is_suitable);
    const best = fitting.find(({ camera }) => camera.includes("Module 3")) ?? fitting[0] ?? view.mountings[2];
    return scene.showDrawing(SHEET, [best, view.size, view.preferences], () => drawMounting(view, best, units));
  }
  const half = seen.size.map((side) => MAGNIFIED / side / 2);
  const square = (plan, pointOf) => {
    const corners = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map((way) => pointOf(magnified.map((share, axis) => share + way[axis] * half[axis])));
    return svg("path", { class: "tape", d: plan.path(corners, true) });
  };
  const tap = (shares) =>
    (magnified = shares.map((share, axis) => Math.min(Math.max(share, half[axis]), 1 - half[axis])));
  scene.showCamera(view, seen.size, magnified, square, { tap });
  const [x, y] = magnified.map((share) => Math.min(Math.max(share, 0), 1));
  if (magnifier.complete)
    magnifier.src = server.fileUrl("camera.jpg", { x, y, v: view.camera.is_live ? Date.now() : view.edition });
}

export const cameraStep = {
  title: "Camera",
  isWanted: () => true,
  look: () => server.view("picture"),
  draw(step) {
    const { view, seen, units } = step;
    const [picture, size, sources, advice] = [2, 0, 1, 3].map((index) => step.slots[index]);
    if (!connected) listCameras();
    showScene(step);
    patch(size, drawSize("Your table", view, units));
    show(sources, [connected, view.source, view.address], () => drawSources(view));
    const state = [view.camera?.label, seen?.size ?? view.camera?.trouble];
    const wasShown = picture.childElementCount > 0;
    show(picture, state, () => view.camera && drawPicture(view, seen));
    if (!wasShown && view.camera && size.dataset.settled) picture.scrollIntoView({ block: "center" });
    size.dataset.settled = true;
    if (seen) show(picture.querySelector("#gauges"), [seen.focus, seen.exposure], () => drawGauges(seen));
    patch(advice, drawAdvice(view, units));
    return { onward: view.source && "Next" };
  },
};
