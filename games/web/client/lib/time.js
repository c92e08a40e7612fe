// Times, by the server's clock: a phone that is minutes out must still show the true time left.

import { h } from "./dom.js";
import { locale, say } from "./words.js";

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86400;
const UNITS = /** @type {const} */ ([
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
  ["second", 1],
]);
let ahead = 0;

/** @param {string | null} header An answer's `Date`, which is good to a second or so. */
export function setClock(header) {
  const gap = Date.parse(header ?? "") + 500 - Date.now();
  if (Math.abs(gap - ahead) > 2000) ahead = gap;
}

export function now() {
  return Date.now() + ahead;
}

/** @param {string} moment */
export function secondsUntil(moment) {
  return Math.max(0, Math.floor((Date.parse(moment) - now()) / 1000));
}

/** In its two largest units. @param {number} seconds @param {"long" | "short"} unitDisplay */
export function duration(seconds, unitDisplay = "long") {
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  const parts = UNITS.map(([unit, size], at) => ({
    unit,
    count: Math.floor((seconds % (UNITS[at - 1]?.[1] ?? Infinity)) / size),
  }));
  return parts
    .slice(first, first < 0 ? undefined : first + 2)
    .filter(({ count }, at) => count || !at)
    .map(({ unit, count }) => new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay }).format(count))
    .join(" ");
}

/** As short as it can be without doubt about the day. @param {string} moment */
export function when(moment) {
  const date = new Date(moment);
  const today = date.toDateString() === new Date(now()).toDateString();
  const ahead = date.getTime() > now() && secondsUntil(moment) < 6 * DAY;
  /** @type {Intl.DateTimeFormatOptions} */
  const day = ahead ? { weekday: "short" } : { day: "numeric", month: "short" };
  const time = date.toLocaleTimeString(locale, { timeStyle: "short" });
  return (today ? time : `${date.toLocaleDateString(locale, day)} ${time}`).replaceAll(" ", "\u00a0");
}

/** @param {string} moment */
export function day(moment) {
  return new Date(moment).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** The time left, which counts down by itself. @param {string} deadline */
export function countdown(deadline) {
  return tick(h("time.countdown", { datetime: deadline }));
}

/** @param {Element} element */
function tick(element) {
  const left = secondsUntil(element.getAttribute("datetime") ?? "");
  const clock = `${Math.floor(left / MINUTE)}:${String(left % MINUTE).padStart(2, "0")}`;
  const text = say("time.left", { time: left < 10 * MINUTE ? clock : duration(left - (left % MINUTE), "short") });
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("urgent", left <= 15);
  return element;
}

export function startTicking() {
  setInterval(() => document.querySelectorAll(".countdown").forEach(tick), 1000);
}

/**
 * Wait before another attempt, but no longer than until the device is back online or in its owner's hand.
 * @param {number} failures @param {number} [asked] The server's `Retry-After`.
 */
export function backOff(failures, asked = 0) {
  const seconds = Math.max(asked, Math.min(15, 2 ** (failures - 1)) * (0.5 + Math.random() / 2));
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, seconds * 1000);
    addEventListener("online", resolve, { signal: over.signal });
    if (!asked) document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  }).then(() => over.abort());
}

/** Make `job` run one at a time, and once more if it was asked for meanwhile. @param {() => Promise<unknown>} job */
export function oneAtATime(job) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
