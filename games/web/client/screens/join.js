// The invitation page. Opening it changes nothing, because mail scanners and chat previews open links too.

import { allPages, api, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { acceptInvitation, claimInvitation } from "../lib/seating.js";
import { session } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { button, collapsible, link } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { invitationTitle, termsOf } from "../ui/names.js";
import { toast } from "../ui/notices.js";
import { gameFacts } from "../ui/rule-options.js";
import { message, signInButton } from "./failure.js";

/** @type {Loader} */
export async function join({ part: code }) {
  const invitation = await api("get", "/invitations/{code}", { code });
  const { id, name, status, free_seats } = invitation;
  // A private game is `not_found` to an outsider, so check the player's own lists for a seat or an invitation.
  const [mine, held] = session.me
    ? await Promise.all([
        api("get", "/games", { query: { mine: true, status, limit: 100 } }),
        allPages(api("get", "/me/invitations")),
      ])
    : [];
  if (mine?.results.some((game) => game.id === id)) await navigate(`/games/${id}`, true);
  const personal = held?.find((other) => other.id === id);
  const title = invitationTitle(invitation);
  if (!free_seats && !personal) {
    const why =
      status === "waiting" ? "error.game_full" : status === "cancelled" ? "game.cancelled" : "error.already_started";
    return () =>
      message(t("join.late"), t(why), [
        invitation.visibility === "public" && link(t("lobby.watch"), `/games/${id}`),
        link(t("new.title"), "/new", "primary"),
        !session.me && signInButton("quiet"),
      ]);
  }
  const accept = () =>
    acceptInvitation(invitation).catch((error) => {
      // An invitation by name is for that account alone.
      if (!hasCode(error, "not_found")) throw error;
      toast(t("join.not_yours"));
    });
  const { me } = session;
  const heldFor = personal || invitation.held_for?.username === me?.username ? null : invitation.held_for;
  const offers = () => {
    if (!heldFor)
      return [
        button(t("join.accept"), accept, "gold"),
        h("small", me ? t("join.as", { name: me.username }) : t("welcome.free")),
      ];
    const { username: name, email, transferable, claimable } = heldFor;
    const claims = claimable && (!me || me.kind === "guest");
    // A new guest never takes a seat that is held for an account.
    const takes = transferable && (me || !(name || claims));
    return [
      name ? h("p", t("join.held", { name })) : claims && email && h("p", t("join.held_address", { email })),
      claims && button(t("join.accept"), () => claimInvitation(invitation, code), "gold"),
      claims && me && h("small", t("signin.guest", { name: me.username })),
      takes &&
        button(me ? t("join.instead", { name: me.username }) : t("join.accept"), accept, claims ? "ghost" : "gold"),
      name && !claims && signInButton(takes ? "ghost" : "gold"),
    ];
  };
  return () => ({
    title,
    body: h(
      "div.narrow.stack",
      h(
        "div.tabletop.invitation.stack",
        emblem(),
        h("h1", title),
        name && h("p.subject", h("bdi", name)),
        h("p.caption", termsOf(invitation)),
        offers(),
      ),
      personal &&
        button(
          t("decline"),
          () => api("post", "/invitations/{code}/decline", { code: personal.code }).then(() => navigate("/")),
          "quiet",
        ),
      (!me || me.kind === "guest") &&
        !(heldFor?.username && !heldFor.claimable) &&
        h("div.offer", h("p", t("join.have_account")), signInButton("small")),
      collapsible(t("menu.rules"), gameFacts(invitation)),
      h("p.muted", t("welcome.text"), " ", h("a", { href: "/rules" }, t("rules.title"))),
    ),
  });
}
