// Error screens, shown when a screen cannot be loaded.

import { isTransient, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { unreadHere } from "../lib/inbox.js";
import { isStranger, session } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { button, link } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { errorMessage } from "../ui/notices.js";
import { navigate } from "../lib/router.js";

/** @param {string} title @param {string} text @param {Child} [actions] @returns {View} */
export function message(title, text, actions = link(t("failure.home"), "/")) {
  return { title, body: h("div.narrow.stack.centred", emblem(), h("h1", title), h("p", text), actions) };
}

/** Go to the sign-in screen, and come back here afterwards. */
export function signInButton(variant = "primary") {
  return button(
    t("signin.title"),
    () => navigate("/signin", false, { next: location.pathname + location.search }),
    variant,
  );
}

/** @returns {View} */
export function membersOnly() {
  return message(t("site.members_only"), t("site.members_only.text"), signInButton());
}

/** @type {Opener} */
export function notFound() {
  return () => message(t("failure.missing"), t("error.not_found"));
}

/** @param {unknown} error @returns {View} */
export function failure(error) {
  if (isTransient(error)) return message(t("failure.away"), t("failure.retrying"), null);
  const { pathname } = location;
  const [, kind] = pathname.split("/");
  if (isStranger() && hasCode(error, "unauthenticated"))
    return kind === "join" ? message(t("failure.missing"), t("site.invitation_gone"), signInButton()) : membersOnly();
  if (!hasCode(error, "not_found") && !(error instanceof URIError))
    return message(t("failure.title"), errorMessage(error));
  if (kind === "invite") return message(t("failure.missing"), t("site.invitation_gone"), signInButton());
  if (pathname.startsWith("/join/")) return message(t("failure.missing"), t("join.gone"));
  const registered = session.me && session.me.kind !== "guest";
  const wayOut = registered ? undefined : signInButton();
  if (kind === "clubs" || kind === "tournaments")
    return message(
      t(`failure.private.${kind}`),
      t(registered ? "failure.not_in_group" : "failure.group_sign_in"),
      wayOut,
    );
  if (kind !== "games") return message(t("failure.missing"), t("error.not_found"));
  const removal = unreadHere().find(({ kind }) => kind === "removed");
  if (removal) return message(t("failure.private"), removal.text);
  return message(t("failure.private"), t(registered ? "failure.not_yours" : "failure.sign_in"), wayOut);
}
