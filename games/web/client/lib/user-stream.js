// The single event stream that carries updates for all of the signed-in player's games.

import { redraw } from "./dom.js";
import { session } from "./session.js";
import { followStream } from "./stream.js";

/** @type {Set<(frame: Schema["Frame"] | null) => void>} */
const listeners = new Set();
/** @type {AbortController | null} */
let current = null;

/**
 * `onFrame` is called with null when frames may have been lost.
 * @param {(frame: Schema["Frame"] | null) => void} onFrame @param {AbortSignal} [signal]
 */
export function listen(onFrame, signal) {
  if (signal?.aborted) return;
  listeners.add(onFrame);
  signal?.addEventListener("abort", () => listeners.delete(onFrame));
}

export function startUserStream() {
  // A browser allows six connections to a server, so a hidden tab closes its stream when another tab opens one.
  const tabs = new BroadcastChannel("perudo");
  tabs.onmessage = () => document.hidden && stop();
  const restart = () => {
    stop();
    if (!session.me || session.banned) return;
    current = new AbortController();
    followStream(
      () => "/me/stream",
      (frame) => listeners.forEach((onFrame) => onFrame(frame)),
      current.signal,
    );
    tabs.postMessage("live");
  };
  // After a phone wakes from sleep, the connection may be dead without any error, so always reconnect.
  document.addEventListener("visibilitychange", () => document.hidden || restart());
  session.events.addEventListener("change", restart);
  session.events.addEventListener("closed", stop);
  addEventListener("online", redraw);
  addEventListener("offline", redraw);
  restart();
}

function stop() {
  current?.abort();
  current = null;
}
