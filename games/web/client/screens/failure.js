// What stands in for a screen that cannot be opened.

import { passing, refused } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { remember } from "../lib/storage.js";
import { say } from "../lib/words.js";
import { button, link } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { explain } from "../ui/notices.js";
import { go } from "../lib/router.js";

/** @param {string} title @param {string} text @param {Child} [actions] @returns {View} */
export function message(title, text, actions = link(say("failure.home"), "/")) {
  return { title, body: h("div.narrow.stack.centred", emblem(), h("h1", title), h("p", text), actions) };
}

/** Go to the sign-in screen, and come back here afterwards. */
export function signInButton(look = "primary") {
  return button(
    say("signin.title"),
    () => {
      remember("return", location.pathname);
      return go("/signin");
    },
    look,
  );
}

/** @type {Opener} */
export function nowhere() {
  return () => message(say("failure.missing"), say("error.not_found"));
}

/** @param {unknown} error @returns {View} */
export function failure(error) {
  if (passing(error)) return message(say("failure.away"), say("failure.retrying"), null);
  if (!refused(error, "not_found") && !(error instanceof URIError))
    return message(say("failure.title"), explain(error));
  const { pathname } = location;
  if (pathname.startsWith("/join/")) return message(say("failure.missing"), say("join.gone"));
  if (!pathname.startsWith("/games/")) return message(say("failure.missing"), say("error.not_found"));
  const known = session.me && session.me.kind !== "guest";
  return message(
    say("failure.private"),
    say(known ? "failure.not_yours" : "failure.sign_in"),
    known ? undefined : signInButton(),
  );
}
