// The site's name, its ways in, its pages and its banner. The page itself carries the first two.

import { api } from "./api.js";
import { redraw } from "./dom.js";
import { language } from "./i18n.js";

const { name = "", registration } = document.documentElement.dataset;

/** @type {Pick<Schema["Site"], "name" | "registration" | "pages" | "banner" | "mail_delayed">} */
export const site = {
  name,
  registration: /** @type {Schema["Site"]["registration"]} */ (registration),
  pages: [],
  banner: null,
  mail_delayed: false,
};

const FRESH_MS = 60_000;
let askedAt = Date.now();

export function refreshSiteIfOld() {
  if (Date.now() - askedAt > FRESH_MS) refreshSite();
}

/** An error is ignored: every screen works without the pages and the banner. */
export async function refreshSite() {
  askedAt = Date.now();
  const fresh = await api("get", "/site").catch(() => null);
  if (!fresh || Object.entries(site).every(([key, old]) => same(old, Reflect.get(fresh, key)))) return;
  for (const key of Object.keys(site)) Reflect.set(site, key, Reflect.get(fresh, key));
  redraw();
}

/** @param {unknown} one @param {unknown} other */
function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The text in this device's language, or else in the one that it was written in. @param {Schema["SiteText"]} written */
export function inMyLanguage({ texts }) {
  const lang = language in texts ? language : Object.keys(texts)[0];
  return { lang, text: texts[lang ?? ""] ?? "" };
}
