// The layout around every screen: the header, the navigation and the banners.

import { myTurnGames } from "../lib/my-turn.js";
import { find, h } from "../lib/dom.js";
import { isStranger, session } from "../lib/session.js";
import { site } from "../lib/site.js";
import { connected } from "../lib/stream.js";
import { t } from "../lib/i18n.js";
import { link } from "./controls.js";
import { cup } from "./dice.js";
import { icon } from "./icons.js";
import { bell } from "./inbox.js";
import { profilePath } from "./names.js";
import { banner, mailDelay, pageLinks } from "./site.js";

const NAV_LINKS = /** @type {const} */ ([
  ["/", "games", "nav.games"],
  ["/lobby", "people", "nav.lobby"],
  ["/clubs", "club", "nav.clubs"],
  ["/leaderboard", "crown", "nav.leaders"],
  ["/rules", "book", "nav.rules"],
  ["/settings", "settings", "nav.settings"],
]);

/** @param {View} view @param {number} visit The key of <main>, so that no element is reused after a navigation. */
export function shell({ body, bare }, visit) {
  return [
    h("div.offline", { role: "status" }, !connected() && h("p", t("offline"))),
    h("div.mail-stopped", { role: "alert" }, mailStopped()),
    !bare && [banner(), mailDelay(), header()],
    h("main", { key: visit, tabindex: -1, class: bare ? "bare" : "page" }, body),
    !bare && site.pages.length > 0 && h("footer", pageLinks()),
  ];
}

function mailStopped() {
  return (
    session.me?.email_bounce &&
    h("p", t("mail_stopped.notice"), " ", h("a", { href: "/settings" }, t("mail_stopped.action")))
  );
}

// The other pages that belong to a link.
const SECTIONS = new Map([
  ["/clubs", /^\/(clubs|tournaments)\b/],
  ["/lobby", /^\/programs$/],
  ["/leaderboard", /^\/programs\/leaderboard$/],
]);

/** Tournaments are reached from the clubs' screen. @param {string} href */
function currentFor(href) {
  if (href === location.pathname) return "page";
  return SECTIONS.get(href)?.test(location.pathname) ? "true" : null;
}

function header() {
  const { me } = session;
  return h(
    "header.site",
    h("button.skip", { onclick: () => find("main")?.focus() }, t("nav.skip")),
    h("a.brand", { href: "/", class: site.name.length > 9 && "long" }, cup(0), h("bdi", site.name)),
    h(
      "nav",
      { "aria-label": t("nav.label") },
      NAV_LINKS.filter(([href]) => !isStranger() || ["/rules", "/settings"].includes(href)).map(
        ([href, picture, label]) =>
          h(
            "a",
            { href, "aria-current": currentFor(href) },
            icon(picture),
            t(label),
            href === "/" && myTurnGames.length > 0 && h("span.badge", myTurnGames.length),
          ),
      ),
    ),
    me
      ? h("div.account", h("a.me", { href: profilePath(me) }, h("bdi", me.username)), bell())
      : !session.banned && link(t("signin.title"), "/signin", "small"),
  );
}
