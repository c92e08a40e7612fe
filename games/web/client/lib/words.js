// The client's words. An array holds a phrase's plural forms, chosen by `count`.

import { recall } from "./storage.js";

export const LANGUAGES = /** @type {const} */ ({ en: "English", ru: "Русский" });
const preferred = [recall("language", ""), ...navigator.languages].map((tag) => tag.slice(0, 2));
export const language = preferred.find((tag) => tag in LANGUAGES) === "ru" ? "ru" : "en";
/** With the browser's region, so that dates and times look as they do elsewhere on the device. */
export const locale = navigator.languages.find((tag) => new RegExp(`^${language}-[A-Z]{2}$`).test(tag)) ?? language;

const plurals = new Intl.PluralRules(language);
/** @type {Record<string, string | string[]>} */
let words = {};

export async function loadWords() {
  words = (await (language === "ru" ? import("../words/ru.js") : import("../words/en.js"))).default;
  document.documentElement.lang = language;
}

/** For keys made from what the server sends, which may be newer than this client. @param {string} key @returns {key is Word} */
export function known(key) {
  return key in words;
}

/** A phrase whose values may be elements. @param {Word} key @param {Record<string, Child>} values @returns {Child[]} */
export function tell(key, values = {}) {
  const forms = [words[key] ?? key].flat();
  const form = forms[["one", "few"].indexOf(plurals.select(Number(values.count)))] ?? forms.at(-1) ?? "";
  return form
    .replaceAll(" —", "\u00a0—")
    .split(/\{(\w+)\}/)
    .map((piece, at) => (at % 2 ? values[piece] : piece));
}

/** @param {Word} key @param {Record<string, string | number>} values */
export function say(key, values = {}) {
  return tell(key, values).join("");
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat(locale).format(items);
}

/** @param {number} part */
export function percent(part) {
  // Only what is certain reads as 0% or 100%.
  const shown = part > 0 && part < 1 ? Math.min(0.99, Math.max(0.01, part)) : part;
  return new Intl.NumberFormat(locale, { style: "percent" }).format(shown);
}
