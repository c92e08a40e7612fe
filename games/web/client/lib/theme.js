import { readStored } from "./storage.js";

export const THEMES = /** @type {const} */ (["auto", "light", "dark"]);

export function theme() {
  return readStored("theme", /** @type {(typeof THEMES)[number]} */ ("auto"));
}

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
}
