// Modal dialogs. The native <dialog> traps the focus, and restores it on closing.

import { h, renderers, patch, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { button, iconButton } from "./controls.js";

let count = 0;

/**
 * @param {string} title @param {(close: () => void) => Child} content Called on every redraw.
 * @returns {{close: () => void, closed: Promise<void>}}
 */
export function openDialog(title, content, variant = "") {
  const id = `dialog-${++count}`;
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { class: variant, "aria-labelledby": id }));
  const close = () => dialog.close();
  const render = () =>
    patch(dialog, [
      h("div.head", h("h2", { id }, title), iconButton("close", t("close"), close)),
      h("div.body.stack", content(close)),
    ]);
  // A click on the backdrop closes it.
  dialog.onclick = (event) => void (event.target === dialog && close());
  addEventListener("navigated", close);
  renderers.add(render);
  render();
  document.body.append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => {
    removeEventListener("navigated", close);
    renderers.delete(render);
    dialog.remove();
    redraw();
  });
  return { close, closed };
}

/**
 * Ask before something that cannot be undone.
 * @param {string} title @param {Child} text @param {string} action
 * @param {{variant?: string, signal?: AbortSignal}} [options] Aborting `signal` closes the dialog, as a no.
 */
export async function confirm(title, text, action, { variant = "danger", signal } = {}) {
  let agreed = false;
  const question = openDialog(
    title,
    (close) => [
      h("div.stack", text),
      h(
        "div.pair",
        button(t("cancel"), close, "", { autofocus: true }),
        button(action, () => ((agreed = true), close()), variant),
      ),
    ],
    "question",
  );
  signal?.addEventListener("abort", question.close);
  await question.closed;
  return agreed;
}
