// The guided set-up. It opens at the first step that has not been done.

import { button, html, link, show } from "../../dom.js";
import * as server from "../../server.js";
import { keepMeasuring, refreshNow, run } from "../commands.js";
import { beside, card, mainButton, row, slots, Units } from "../widgets.js";
import { cameraStep } from "./camera.js";
import { lensStep } from "./lens.js";
import { printStep } from "./print.js";
import { Scene } from "./scene.js";
import { tableStep } from "./table.js";

const LOOK_MS = 400;

const readyStep = {
  title: "Ready",
  isWanted: () => true,
  draw({ view, scene, slots: [slot] }) {
    scene.showTable(view);
    const onward = (label, help, href) => link([label, html("small", {}, help)], href);
    show(slot, "ready", () =>
      card(
        "The table is set up",
        onward("Add your miniatures", "Give each its name and profile", "/miniatures"),
        onward("Add your terrain", "Trace it, or draw it", "/terrain"),
        link("To the battle", "/battle", { class: "main" }),
      ),
    );
  },
};

// A step's `draw` may give its `onward` button's words, and a `task` to go beside that.
// Its `look` asks the server for what only it needs.
const STEPS = { camera: cameraStep, print: printStep, table: tableStep, lens: lensStep, ready: readyStep };

let shown = null;
let ending = {};
const scene = new Scene(() => draw(shown));
const stepper = html("nav", { class: "steps", "aria-label": "Steps" });
const [body, footer] = [html("div", { class: "slot" }), html("footer")];
beside(scene.stage, stepper, body, footer);

const wantedSteps = (view) => Object.keys(STEPS).filter((name) => !view.source || STEPS[name].isWanted(view));

function currentStep(view) {
  const wanted = wantedSteps(view);
  if (!Object.hasOwn(STEPS, location.hash.slice(1)))
    history.replaceState(null, "", `#${wanted.find((name) => !view.done.includes(name))}`);
  return location.hash.slice(1);
}

async function look() {
  const view = await server.view("setup");
  const name = currentStep(view);
  const seen = view.has_picture ? await STEPS[name].look?.(view)?.catch(() => null) : null;
  return { view, name, seen };
}

function draw(latest) {
  const { view, name, seen } = (shown = latest);
  const names = wantedSteps(view);
  const stepLink = (each, index) =>
    html(
      "a",
      { href: `#${each}`, "aria-current": each === name ? "step" : null },
      html("b", {}, view.done.includes(each) ? "✓" : `${index + 1}`),
      STEPS[each].title,
    );
  show(stepper, [names, name, view.done], () => names.map(stepLink));
  if (show(body, name, () => slots(5))) body.parentElement.scrollTop = 0;

  const units = new Units(view.preferences);
  ending = STEPS[name].draw({ view, seen, units, scene, slots: [...body.children] }) ?? {};
  const { onward, isMain = true, task } = ending;
  const goOn = async () => {
    const order = Object.keys(STEPS);
    if (await run("finish-step", { step: name }))
      location.hash = names.find((each) => order.indexOf(each) > order.indexOf(name));
  };
  const buttons = () => [
    onward && (isMain ? mainButton(onward, goOn) : button(onward, goOn)),
    task && mainButton(task[0], () => ending.task[1]()),
  ];
  show(footer, [name, names, onward, isMain, task], () => (onward || task) && row(buttons()));
}

addEventListener("hashchange", refreshNow);
keepMeasuring(look, draw, LOOK_MS);
