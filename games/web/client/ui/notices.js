// Toasts, screen reader announcements, and error messages.

import { Problem } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { duration } from "../lib/time.js";
import { hasMessage, language, t } from "../lib/i18n.js";

let timer = 0;

/** Add to the live region, which only screen readers present. @param {Child} content */
export function announce(content) {
  const region = find("#announcements");
  region?.append(h("p", content));
  while (region && region.childElementCount > 12) region.firstElementChild?.remove();
}

/** @param {string} text */
export function toast(text) {
  const box = find("#toast");
  if (!box) return;
  box.textContent = text;
  box.togglePopover(false); // Hiding and showing it again puts it above any dialog.
  box.togglePopover(true);
  box.onclick = () => box.togglePopover(false);
  announce(text);
  clearTimeout(timer);
  timer = setTimeout(() => box.togglePopover(false), 3000 + 50 * text.length);
}

/**
 * Mostly uses the client's messages, because the server's are in English and some are meant for programmers.
 * @param {unknown} error
 */
export function errorMessage(error) {
  if (!(error instanceof Problem)) {
    reportError(error);
    return t("error.client");
  }
  const [field, messages] = Object.entries(error.errors)[0] ?? [];
  if (language === "en" && messages && field !== "current_password") return messages.join(" ");
  if (language === "en" && error.code === "forbidden") return error.message;
  if (error.code === "rate_limited")
    return t("error.rate_limited", { time: duration(error.retryAfter || 60, "short") });
  const key = [`invalid.${field}`, `error.${error.code}`].find(hasMessage);
  return key ? t(key) : error.message;
}
