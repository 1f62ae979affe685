// The dialog in which a portrait is taken or picked, framed, replaced or removed.

import { confirmed } from "./confirmation.js";
import { Cropper } from "./cropper.js";
import { button, filePicker, html, iconButton, PHOTO_FILES, sentence, setBlocked } from "./dom.js";
import { uploadFile, uprightPhoto } from "./server.js";

const ADVICE = "Photograph it at eye level, in good light and against something plain.";

// `save` gets the ticket of the framed photo, or null to remove the portrait. `picture` shows the present one.
export function openPortraitPicker({ name, picture, canRemove, save }) {
  const close = () => dialog.close();
  const [content, actions] = [html("div", { class: "content" }), html("div", { class: "row" })];
  const progress = html("progress", { hidden: "", "aria-label": "Sending the photo" });
  const error = html("p", { class: "warning", role: "alert", hidden: "" });
  const title = html(
    "div",
    { class: "row title" },
    html("h2", {}, name),
    iconButton("Close", "x", close, { class: "plain" }),
  );
  const dialog = html(
    "dialog",
    { class: "portrait-picker", "aria-label": `Portrait of ${name}`, close: () => dialog.remove() },
    [title, content, progress, error, actions],
  );

  async function attempt(work) {
    [progress.hidden, error.hidden] = [false, true];
    setBlocked(actions, true);
    await work().catch(({ message }) => Object.assign(error, { hidden: false, textContent: sentence(message) }));
    setBlocked(actions, false);
    progress.hidden = true;
  }

  async function send(file) {
    const ticket = await uploadFile("photo", file, (share) => (progress.value = share));
    progress.removeAttribute("value");
    return ticket;
  }

  const choose = (file) => attempt(async () => frame(new Cropper(await uprightPhoto(await send(file)))));

  function frame(cropper) {
    const use = () => attempt(async () => save(await send(await cropper.file())).then(close));
    content.replaceChildren(
      ...cropper.elements,
      html("p", { class: "quiet" }, "Drag to frame it, and pinch or slide to zoom."),
    );
    actions.replaceChildren(filePicker("Another photo", PHOTO_FILES, choose), button("Use it", use, { class: "main" }));
  }

  const remove = async () =>
    (await confirmed(`Remove the portrait of ${name}?`, "Remove it")) && attempt(() => save(null).then(close));
  const pick = filePicker("Take or choose a photo", PHOTO_FILES, choose);
  pick.classList.add("main");
  content.append(picture, html("p", { class: "quiet" }, ADVICE));
  actions.append(...(canRemove ? [button("Remove", remove), pick] : [pick]));
  document.body.append(dialog);
  dialog.showModal();
}
