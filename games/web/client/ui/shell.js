// What is around every screen.

import { awaiting } from "../lib/awaiting.js";
import { find, h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { connected } from "../lib/stream.js";
import { say } from "../lib/words.js";
import { link } from "./controls.js";
import { cup } from "./dice.js";
import { icon } from "./icons.js";
import { profilePath } from "./names.js";

const PLACES = /** @type {const} */ ([
  ["/", "games", "nav.games"],
  ["/lobby", "people", "nav.lobby"],
  ["/leaderboard", "crown", "nav.leaders"],
  ["/rules", "book", "nav.rules"],
  ["/settings", "settings", "nav.settings"],
]);

/** @param {View} view @param {number} visit Nothing of one visit's screen is reused in the next. */
export function shell({ body, bare }, visit) {
  return [
    h("div.offline", { role: "status" }, !connected() && h("p", say("offline"))),
    !bare && header(),
    h("main", { key: visit, tabindex: -1, class: bare ? "bare" : "page" }, body),
  ];
}

function header() {
  const { me } = session;
  return h(
    "header.site",
    h("button.skip", { onclick: () => find("main")?.focus() }, say("nav.skip")),
    h("a.brand", { href: "/" }, cup(0), "Perudo"),
    h(
      "nav",
      { "aria-label": say("nav.label") },
      PLACES.map(([href, picture, label]) =>
        h(
          "a",
          { href, "aria-current": href === location.pathname ? "page" : null },
          icon(picture),
          say(label),
          href === "/" && awaiting.length > 0 && h("span.badge", awaiting.length),
        ),
      ),
    ),
    me
      ? h("a.me", { href: profilePath(me) }, h("bdi", me.username))
      : !session.banned && link(say("signin.title"), "/signin", "small"),
  );
}
