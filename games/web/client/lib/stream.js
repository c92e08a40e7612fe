// Server-sent events, read with fetch. Unlike EventSource it can send the token, and can tell a dead line from a quiet one.

import { Problem, passing, request } from "./api.js";
import { redraw } from "./dom.js";
import { backOff } from "./time.js";

const SILENCE_MS = 40_000; // The server sends a comment every 15 s.
/** @type {Set<AbortSignal>} */
const broken = new Set();

export function connected() {
  return navigator.onLine && !broken.size;
}

/**
 * Follow a stream until `signal` ends it or the server refuses it. `hear` gets null whenever frames may have been lost.
 * @param {() => string} url @param {(frame: Schema["Frame"] | null) => void} hear @param {AbortSignal} signal
 */
export async function follow(url, hear, signal) {
  signal.addEventListener("abort", () => broken.delete(signal) && redraw());
  for (let failures = 0; !signal.aborted;) {
    const line = new AbortController();
    const cut = () => line.abort();
    signal.addEventListener("abort", cut, { signal: line.signal });
    addEventListener("offline", cut, { signal: line.signal });
    let watchdog = setTimeout(cut, SILENCE_MS);
    let asked = 0;
    try {
      const response = await request(url(), { signal: line.signal });
      if (broken.delete(signal)) redraw();
      hear(null);
      await readFrames(response, hear, () => {
        failures = 0;
        clearTimeout(watchdog);
        watchdog = setTimeout(cut, SILENCE_MS);
      });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!passing(error)) {
        if (broken.delete(signal)) redraw();
        return hear(null);
      }
      asked = Math.min(error.retryAfter, 60);
    } finally {
      clearTimeout(watchdog);
      cut();
    }
    if (signal.aborted) return;
    if (++failures > 1) broken.add(signal);
    redraw();
    await backOff(failures, asked);
  }
}

/** @param {Response} response @param {(frame: Schema["Frame"]) => void} hear @param {() => void} alive */
async function readFrames(response, hear, alive) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const chunk = await reader?.read().catch(() => null);
    if (!chunk || chunk.done) return;
    alive();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) hear(JSON.parse(line.slice(5)));
  }
}
