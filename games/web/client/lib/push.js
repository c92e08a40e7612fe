// Web Push to this browser.

import { api, refused } from "./api.js";
import { recall, remember } from "./storage.js";

function registered() {
  return recall("push", /** @type {{id: string, url: string} | null} */ (null));
}

export function pushState() {
  if (!isSecureContext) return "insecure";
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
  return Notification.permission === "granted" && registered() ? "on" : "off";
}

export async function enablePush() {
  if ((await Notification.requestPermission()) !== "granted") return;
  await (await current())?.unsubscribe(); // It may be for a key that the server no longer has.
  await subscribe();
}

export async function disablePush() {
  const id = registered()?.id;
  try {
    if (id) await api("delete", "/me/endpoints/{id}", { id });
  } catch (error) {
    if (!refused(error, "not_found")) throw error;
  }
  remember("push", null);
  await (await current())?.unsubscribe();
}

/** A browser may replace its subscription at any time. */
export async function mendPush() {
  if (pushState() !== "on" || (await current())?.endpoint === registered()?.url) return;
  await disablePush();
  await subscribe();
}

/** Take down what a push said about a game that is now on the screen. @param {string} game */
export async function clearAlerts(game) {
  if (pushState() !== "on") return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const alert of (await registration?.getNotifications({ tag: game })) ?? []) alert.close();
}

async function current() {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

async function subscribe() {
  const [{ pushManager }, key] = await Promise.all([navigator.serviceWorker.ready, api("get", "/push/key")]);
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key.public_key });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  const url = subscription.endpoint;
  const { id } = await api("post", "/me/endpoints", { body: { channel: "webpush", url, keys: { p256dh, auth } } });
  remember("push", { id, url });
}
