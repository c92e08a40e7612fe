// Web Push to this browser.

import { api, hasCode } from "./api.js";
import { readStored, writeStored } from "./storage.js";

function registered() {
  return readStored("push", /** @type {{id: string, url: string} | null} */ (null));
}

export function pushState() {
  if (!isSecureContext) return "insecure";
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
  return Notification.permission === "granted" && registered() ? "on" : "off";
}

export async function enablePush() {
  if ((await Notification.requestPermission()) !== "granted") return;
  await (await current())?.unsubscribe(); // An old subscription may use a key that the server no longer has.
  await subscribe();
}

export async function disablePush() {
  const id = registered()?.id;
  try {
    if (id) await api("delete", "/me/endpoints/{id}", { id });
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
  }
  writeStored("push", null);
  await (await current())?.unsubscribe();
}

/** Subscribe again if the browser has replaced its subscription, which it may do at any time. */
export async function renewPush() {
  if (pushState() !== "on" || (await current())?.endpoint === registered()?.url) return;
  await disablePush();
  await subscribe();
}

/** Close the notifications about a game that is now on the screen. @param {string} game */
export async function closeNotifications(game) {
  if (pushState() !== "on") return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications({ tag: game })) ?? []) notification.close();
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
  writeStored("push", { id, url });
}
