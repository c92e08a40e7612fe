// Telling the player something in passing: in sight, to a screen reader, and when a request fails.

import { Problem } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { duration } from "../lib/time.js";
import { known, language, say } from "../lib/words.js";

let timer = 0;

/** For a screen reader alone. @param {Child} content */
export function announce(content) {
  const speech = find("#speech");
  speech?.append(h("p", content));
  while (speech && speech.childElementCount > 12) speech.firstElementChild?.remove();
}

/** @param {string} text */
export function toast(text) {
  const box = find("#toast");
  if (!box) return;
  box.textContent = text;
  box.togglePopover(false); // Showing it anew puts it above any dialog.
  box.togglePopover(true);
  box.onclick = () => box.togglePopover(false);
  announce(text);
  clearTimeout(timer);
  timer = setTimeout(() => box.togglePopover(false), 3000 + 50 * text.length);
}

/** The server's own words are English, and for some codes they are meant for programmers. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Problem)) {
    reportError(error);
    return say("error.client");
  }
  const [field, messages] = Object.entries(error.errors)[0] ?? [];
  if (language === "en" && messages && field !== "current_password") return messages.join(" ");
  if (language === "en" && error.code === "forbidden") return error.message;
  if (error.code === "rate_limited")
    return say("error.rate_limited", { time: duration(error.retryAfter || 60, "short") });
  const key = [`invalid.${field}`, `error.${error.code}`].find(known);
  return key ? say(key) : error.message;
}
