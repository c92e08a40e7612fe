// Where an invitation's link leads. Opening it changes nothing: mail scanners and chat previews open links too.

import { all, api, refused } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { acceptInvitation } from "../lib/seating.js";
import { session } from "../lib/session.js";
import { say } from "../lib/words.js";
import { button, folded, link } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { termsOf } from "../ui/names.js";
import { toast } from "../ui/notices.js";
import { gameFacts } from "../ui/rule-options.js";
import { message, signInButton } from "./failure.js";

/** @type {Loader} */
export async function join({ part: code }) {
  const invitation = await api("get", "/invitations/{code}", { code });
  const { id, name, invited_by, status, free_seats } = invitation;
  // A private game is `not_found` to an outsider, so the player's own lists say whether they sit in it.
  const [mine, held] = session.me
    ? await Promise.all([
        api("get", "/games", { query: { mine: true, status, limit: 100 } }),
        all(api("get", "/me/invitations")),
      ])
    : [];
  if (mine?.results.some((game) => game.id === id)) await go(`/games/${id}`, true);
  const personal = held?.find((other) => other.id === id);
  const title = say("join.title", { name: invited_by?.username ?? say("name.deleted") });
  if (!free_seats && !personal) {
    const why =
      status === "waiting" ? "error.game_full" : status === "cancelled" ? "game.cancelled" : "error.already_started";
    return () =>
      message(say("join.late"), say(why), [
        invitation.visibility === "public" && link(say("lobby.watch"), `/games/${id}`),
        link(say("new.title"), "/new", "primary"),
        !session.me && signInButton("quiet"),
      ]);
  }
  const accept = () =>
    acceptInvitation(invitation).catch((error) => {
      // An invitation by name is for that account alone.
      if (!refused(error, "not_found")) throw error;
      toast(say("join.not_yours"));
    });
  return () => ({
    title,
    body: h(
      "div.narrow.stack",
      h(
        "div.felt.invitation.stack",
        emblem(),
        h("h1", title),
        name && h("p.subject", h("bdi", name)),
        h("p.stakes", termsOf(invitation)),
        button(say("join.accept"), accept, "gold"),
        h("small", session.me ? say("join.as", { name: session.me.username }) : say("welcome.free")),
      ),
      personal &&
        button(
          say("decline"),
          () => api("post", "/invitations/{code}/decline", { code: personal.code }).then(() => go("/")),
          "quiet",
        ),
      (!session.me || session.me.kind === "guest") &&
        h("div.offer", h("p", say("join.have_account")), signInButton("small")),
      folded(say("menu.rules"), gameFacts(invitation)),
      h("p.muted", say("welcome.text"), " ", h("a", { href: "/rules" }, say("rules.title"))),
    ),
  });
}
