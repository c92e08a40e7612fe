// Modal dialogs. The browser's own element traps the focus, and gives it back.

import { h, painters, patch, redraw } from "../lib/dom.js";
import { say } from "../lib/words.js";
import { button, iconButton } from "./controls.js";

let count = 0;

/**
 * @param {string} title @param {(close: () => void) => Child} content Drawn again with the screen.
 * @returns {{close: () => void, closed: Promise<void>}}
 */
export function sheet(title, content, look = "") {
  const id = `dialog-${++count}`;
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { class: look, "aria-labelledby": id }));
  const close = () => dialog.close();
  const paint = () =>
    patch(dialog, [
      h("div.head", h("h2", { id }, title), iconButton("close", say("close"), close)),
      h("div.body.stack", content(close)),
    ]);
  // The second tap of a double one must not close what the first has opened.
  dialog.onclick = (event) => void (event.target === dialog && event.detail < 2 && close());
  addEventListener("navigated", close);
  painters.add(paint);
  paint();
  document.body.append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => {
    removeEventListener("navigated", close);
    painters.delete(paint);
    dialog.remove();
    redraw();
  });
  return { close, closed };
}

/**
 * Ask before something that cannot be undone.
 * @param {string} title @param {Child} text @param {string} action
 * @param {{look?: string, signal?: AbortSignal}} [options] `signal` withdraws the question.
 */
export async function confirm(title, text, action, { look = "danger", signal } = {}) {
  let agreed = false;
  const question = sheet(
    title,
    (close) => [
      h("div.stack", text),
      h(
        "div.pair",
        button(say("cancel"), close, "", { autofocus: true }),
        button(action, () => ((agreed = true), close()), look),
      ),
    ],
    "question",
  );
  signal?.addEventListener("abort", question.close);
  await question.closed;
  return agreed;
}
