// Registering the service worker, and installing the client as an app.

import { redraw } from "./dom.js";

export const installation = {
  /** A newer release's service worker is active, so the next navigation must reload the page. */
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
  // A failure is ignored: only push notifications and offline loading need the worker.
  navigator.serviceWorker.register(policy?.createScriptURL("") ?? "/worker.js").then(
    (registration) =>
      document.addEventListener("visibilitychange", () => document.hidden || registration?.update().catch(() => {})),
    () => {},
  );
}
