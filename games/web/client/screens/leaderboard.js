import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { say } from "../lib/words.js";
import { link, more } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { rows } from "../ui/game-list.js";
import { kindTag, profilePath } from "../ui/names.js";

/** @type {Loader} */
export async function leaderboard() {
  const page = await api("get", "/leaderboard");
  return () => ({
    title: say("leaders.title"),
    body: [
      h("h1", say("leaders.title")),
      page.results.length
        ? rows(
            page.results.map(({ user, rating, rated_games, provisional }, at) =>
              h(
                "li",
                h(
                  "a.row",
                  { href: profilePath(user), class: user.id === session.me?.id && "due" },
                  h("b.rank", { class: at < 3 && `medal-${at + 1}` }, at + 1),
                  h(
                    "span.what",
                    h("bdi.name", user.username),
                    h(
                      "small",
                      say("leaders.games", { count: rated_games }),
                      provisional && ` · ${say("leaders.provisional")}`,
                    ),
                  ),
                  kindTag(user),
                  h("b.rating", rating),
                ),
              ),
            ),
          )
        : h(
            "div.card.stack.centred",
            emblem(),
            h("p", say("leaders.empty")),
            link(say("home.find"), "/lobby", "quiet"),
          ),
      more(page),
      h("p.muted", say("leaders.how")),
    ],
  });
}
