// The guided set-up. It opens at the first step that has not been done.

import { button, html, icon, link, show } from "../../dom.js";
import * as server from "../../server.js";
import { follow, refreshNow, run } from "../commands.js";
import { card, mainButton, onwardLink, row, slots, splitPage, Units } from "../widgets.js";
import { cameraStep } from "./camera.js";
import { lensStep } from "./lens.js";
import { printStep } from "./print.js";
import { Scene } from "./scene.js";
import { tableStep } from "./table.js";

/** @import { SetupView } from "views" */

/**
 * What a step's `draw` is called with. `seen` is the result of its `measure`, while there is a picture.
 * @template Seen
 * @typedef {{ view: SetupView, seen: Seen, units: Units, scene: Scene, slots: any[] }} StepState
 */

const readyStep = {
  title: "Ready",
  isWanted: () => true,
  draw({ view, scene, slots: [slot] }) {
    scene.showTable(view);
    const offersLens = view.takes_a_lens && !view.can_calibrate;
    show(slot, ["ready", offersLens], () =>
      card(
        "The table is set up",
        onwardLink("users", "Add your miniatures", "Give each its name and profile", "/miniatures"),
        onwardLink("mountain", "Add your terrain", "Trace it, or draw it", "/terrain"),
        offersLens && onwardLink("camera", "The lens", "Use a lens file, if you have one", "#lens"),
        link("To the battle", "/battle", { class: "main" }),
      ),
    );
  },
};

// A step's `draw` may return the words of its `onward` button, and a `task` to go beside that.
const STEPS = { camera: cameraStep, print: printStep, table: tableStep, lens: lensStep, ready: readyStep };

let shown = null;
let footerState = {};
const scene = new Scene(() => draw(shown));
const stepper = html("nav", { class: "steps", "aria-label": "Steps" });
const [body, footer] = [html("div", { class: "slot" }), html("footer")];
splitPage(scene.stage, stepper, body, footer);

const wantedSteps = (view) => Object.keys(STEPS).filter((name) => !view.source || STEPS[name].isWanted(view));

/** @param {SetupView} view */
const isDone = (view, name) => view.done.includes(name);

/** @param {SetupView} view */
function currentStep(view) {
  const wanted = wantedSteps(view);
  if (!Object.hasOwn(STEPS, location.hash.slice(1)))
    history.replaceState(null, "", `#${wanted.find((name) => !isDone(view, name))}`);
  return location.hash.slice(1);
}

async function fetchStep() {
  const view = await server.view("setup");
  const name = currentStep(view);
  const seen = view.has_picture ? await STEPS[name].measure?.()?.catch(() => null) : null;
  return { view, name, seen };
}

/** @param {{ view: SetupView, name: string, seen: unknown }} latest */
function draw(latest) {
  const { view, name, seen } = (shown = latest);
  const names = wantedSteps(view);
  const stepLink = (each, index) =>
    html(
      "a",
      { href: `#${each}`, class: isDone(view, each) ? "done" : null, "aria-current": each === name ? "step" : null },
      html("b", {}, isDone(view, each) ? icon("check") : `${index + 1}`),
      STEPS[each].title,
    );
  show(stepper, [names, name, view.done], () => names.map(stepLink));
  if (show(body, name, () => slots(5))) body.parentElement.scrollTop = 0;

  const units = new Units(view.preferences);
  footerState = STEPS[name].draw({ view, seen, units, scene, slots: [...body.children] }) ?? {};
  const { onward, isMain = true, task } = footerState;
  const goOn = async () => {
    const order = Object.keys(STEPS);
    if (await run("finish-step", { step: name }))
      location.hash = names.find((each) => order.indexOf(each) > order.indexOf(name));
  };
  const buttons = () => [
    onward && (isMain ? mainButton(onward, goOn) : button(onward, goOn)),
    task && mainButton(task[0], () => footerState.task[1]()),
  ];
  show(footer, [name, names, onward, isMain, task], () => (onward || task) && row(buttons()));
}

addEventListener("hashchange", refreshNow);
follow("camera", fetchStep, draw);
