// The layout of an invitation's page, and who may answer it. It is the same for a game, a club and a tournament.

import { hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { button } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { toast } from "../ui/notices.js";
import { termsNote, visitorNote } from "../ui/site.js";
import { signInButton } from "./failure.js";

/**
 * `own` says that the viewer has a personal invitation, whoever the link was for.
 * @typedef {{title: string, name: string, terms: Child, more: Child, heldFor: Schema["HeldFor"] | null, own: boolean,
 *   words: Record<"accept" | "as" | "held" | "held_address" | "instead", MessageKey>,
 *   accept(): Promise<unknown>, claim(): Promise<unknown>, decline?: () => Promise<unknown>}} Offer
 */

/** @param {Offer} offer @returns {View} */
export function invitationView(offer) {
  const { me } = session;
  const { title, name, terms, decline, more } = offer;
  const heldFor = offer.own || offer.heldFor?.username === me?.username ? null : offer.heldFor;
  return {
    title,
    body: h(
      "div.narrow.stack",
      h(
        "div.tabletop.invitation.stack",
        emblem(),
        h("h1", title),
        name && h("p.subject", h("bdi", name)),
        h("p.caption", terms),
        answers(offer, heldFor),
      ),
      !me && termsNote(),
      decline && button(t("decline"), decline, "quiet"),
      (!me || me.kind === "guest") &&
        !(heldFor?.username && !heldFor.claimable) &&
        h("div.offer", h("p", t("join.have_account")), signInButton("small")),
      more,
      h("p.muted", t("welcome.text"), " ", h("a", { href: "/rules" }, t("rules.title"))),
    ),
  };
}

/** @param {Offer} offer @param {Schema["HeldFor"] | null} heldFor Someone other than the viewer. */
function answers(offer, heldFor) {
  const [{ me }, { words }] = [session, offer];
  const accept = () =>
    offer.accept().catch((error) => {
      // An invitation by name is for that account alone.
      if (!hasCode(error, "not_found")) throw error;
      toast(t("join.not_yours"));
    });
  if (!heldFor)
    return [
      button(t(words.accept), accept, "gold"),
      h("small", me ? t(words.as, { name: me.username }) : visitorNote()),
    ];
  const { username: name, email, transferable, claimable } = heldFor;
  const claims = claimable && (!me || me.kind === "guest");
  // A new guest never takes a place that is held for an account.
  const takes = transferable && (me || !(name || claims));
  return [
    name ? h("p", t(words.held, { name })) : claims && email && h("p", t(words.held_address, { email })),
    claims && button(t(words.accept), offer.claim, "gold"),
    claims && me && h("small", t("signin.guest", { name: me.username })),
    takes && button(me ? t(words.instead, { name: me.username }) : t(words.accept), accept, claims ? "ghost" : "gold"),
    name && !claims && signInButton(takes ? "ghost" : "gold"),
  ];
}
