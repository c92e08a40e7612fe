// The service worker, and putting the client on the home screen.

import { redraw } from "./dom.js";

export const installation = {
  /** A newer release has taken over, so the next step loads the page afresh. */
  outdated: false,
  /** @type {WindowEventMap["beforeinstallprompt"] | null} */
  offer: null,
};

export function install() {
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installation.offer = event;
    redraw();
  });
  if (!("serviceWorker" in navigator)) return;
  const release = new URL("..", import.meta.url).pathname;
  navigator.serviceWorker.addEventListener("controllerchange", async () => {
    installation.outdated = !(await caches.has(release));
  });
  const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => "/worker.js" });
  // Without a worker everything still works but push, and opening the client with no connection.
  navigator.serviceWorker.register(policy?.createScriptURL("") ?? "/worker.js").then(
    (registration) =>
      document.addEventListener("visibilitychange", () => document.hidden || registration?.update().catch(() => {})),
    () => {},
  );
}
