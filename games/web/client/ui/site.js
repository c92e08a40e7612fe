// What an administrator has written: the banner, the links to the site's pages, and the links inside such a text.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { session } from "../lib/session.js";
import { inMyLanguage, site } from "../lib/site.js";
import { readStored, writeStored } from "../lib/storage.js";
import { iconButton } from "./controls.js";

// A web address, without the punctuation after it, or a mail address. Brackets belong to an address only in pairs.
const LINK =
  /((?:https?:\/\/|(?<![\w@.-])www\.(?![\w.+-]*@))(?:\([^\s<>"«»()]*\)|[^\s<>"«»()])+(?<![.,;:!?])|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+)/;

/** @param {string} text @returns {Child[]} */
export function withLinks(text) {
  const href = (/** @type {string} */ link) =>
    /^https?:/.test(link) ? link : /^[^/]*@/.test(link) ? `mailto:${link}` : `https://${link}`;
  return text
    .split(LINK)
    .map((piece, at) => (at % 2 ? h("a", { href: href(piece), target: "_blank", rel: "noopener" }, piece) : piece));
}

/** Once closed, it stays closed in this browser until it is changed. */
export function banner() {
  const shown = site.banner;
  if (!shown || readStored("banner", "") === shown.updated_at) return null;
  const { lang, text } = inMyLanguage(shown);
  return h(
    "aside.banner",
    { "aria-label": t("site.banner") },
    h("p", { lang, dir: "auto" }, withLinks(text)),
    iconButton("close", t("site.banner.close"), () => writeStored("banner", shown.updated_at)),
  );
}

/** For those who may be waiting for a mail: a player with an address, or someone who is signing in. */
export function mailDelay() {
  const concerned = session.me ? session.me.email : location.pathname.startsWith("/signin");
  return site.mail_delayed && concerned ? h("div.banner", h("p", t("site.mail_delayed"))) : null;
}

/** @param {Schema["Site"]["pages"]} names @param {Props} [props] */
export function pageLinks(names = site.pages, props = {}) {
  const links = names.map((name) => h("a", { href: `/pages/${name}`, ...props }, t(`site.page.${name}`)));
  return links.length > 0 && h("p.page-links", links);
}

/** For a screen that makes an account. The pages open in another tab, so that a form keeps what was typed. */
export function termsNote() {
  const names = site.pages.filter((name) => name !== "contact");
  const links = pageLinks(names, { target: "_blank" });
  return links && h("div.terms-note", h("p.muted", t("site.read_first")), links);
}

/** What joining takes, for someone who is not signed in. */
export function visitorNote() {
  return t(site.registration === "open" ? "welcome.free" : "site.account_needed");
}
