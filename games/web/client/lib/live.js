// The one stream that tells a signed-in player of all their games.

import { redraw } from "./dom.js";
import { session } from "./session.js";
import { follow } from "./stream.js";

/** @type {Set<(frame: Schema["Frame"] | null) => void>} */
const listeners = new Set();
/** @type {AbortController | null} */
let current = null;

/** `hear` gets null when frames may have been lost. @param {(frame: Schema["Frame"] | null) => void} hear @param {AbortSignal} [signal] */
export function listen(hear, signal) {
  if (signal?.aborted) return;
  listeners.add(hear);
  signal?.addEventListener("abort", () => listeners.delete(hear));
}

export function goLive() {
  // A browser allows six connections to a server, so a hidden tab gives its stream up to the one in use.
  const tabs = new BroadcastChannel("perudo");
  tabs.onmessage = () => document.hidden && stop();
  const restart = () => {
    stop();
    if (!session.me || session.banned) return;
    current = new AbortController();
    follow(
      () => "/me/stream",
      (frame) => listeners.forEach((hear) => hear(frame)),
      current.signal,
    );
    tabs.postMessage("live");
  };
  // A phone that wakes may hold a dead connection, and not know it.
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
