// A game that is over: the places, a rematch, and checking the dice.

import { api } from "../lib/api.js";
import { awaiting } from "../lib/awaiting.js";
import { h } from "../lib/dom.js";
import { checkDice } from "../lib/fairness.js";
import { rematch } from "../lib/seating.js";
import { session } from "../lib/session.js";
import { notesOn } from "../lib/storage.js";
import { say } from "../lib/words.js";
import { button, download, folded, link } from "../ui/controls.js";
import { sheet } from "../ui/dialogs.js";
import { cup, diceCount } from "../ui/dice.js";
import { icon } from "../ui/icons.js";
import { about, labelOf } from "../ui/names.js";

/** @param {Game} game */
export function ending(game) {
  if (game.winner === null) return h("div.ending", h("h2", say("game.cancelled")));
  const won = game.winner === game.you?.seat;
  return h(
    "div.ending",
    won &&
      h(
        "div.confetti",
        { "aria-hidden": true },
        Array.from({ length: 24 }, (_, at) => h("i", { class: `seat-${at % 12}`, vars: { at, x: (at * 37) % 100 } })),
      ),
    h("div.champion", icon("crown"), cup(game.winner)),
    h("h2", about(game, game.winner, "end.winner")),
    h(
      "ol.hands",
      game.players
        .toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0))
        .map(({ seat, place, out, dice }) =>
          h(
            "li",
            { class: seat === game.you?.seat && "mine" },
            h("b.rank", place),
            cup(seat),
            h("span.who", h("bdi.name", labelOf(game, seat))),
            out ? h("small", say(`out.${out}`)) : diceCount(dice, game.rules.dice),
          ),
        ),
    ),
  );
}

/** @param {import("./model.js").Table} table */
export function afterGame({ id, game }) {
  if (game.status !== "finished") return link(say("new.title"), "/new", "primary");
  const [next] = awaiting;
  return [
    game.you &&
      button(say(game.rematch ? "end.join_rematch" : "end.rematch"), () => rematch(game), "primary", {
        key: "rematch",
      }),
    h(
      "div.pair",
      link(say("replay.title"), `/games/${id}/replay`),
      button([icon("shield"), say("fair.check")], () => showCheck(id)),
    ),
    next && link([say("table.next_game"), icon("next")], `/games/${next}`, "quiet"),
    game.you && session.me?.kind === "guest" && h("p.muted.centred", h("a", { href: "/keep" }, say("keep.offer"))),
  ];
}

/** @param {string} id */
export async function showCheck(id) {
  const record = await api("get", "/games/{id}/record", { id });
  const { commitment, secret, entropy, redeals = [] } = record.fairness;
  const seen = notesOn(id);
  const result = checkDice(record, seen);
  // A secret that was drawn after our entropy could have been chosen to suit it.
  const own = !entropy.includes(seen.entropy ?? "")
    ? "none"
    : entropy.at(-1) === seen.entropy && !redeals.length
      ? "last"
      : "some";
  sheet(say("fair.check"), () => [
    result.fault
      ? h("p.fault", say(`fair.fault.${result.fault}`))
      : [
          h("p.good", icon("shield"), say("fair.good", { count: result.dice })),
          h("p", say(seen.commitment ? "fair.how" : "fair.how_unseen")),
          h("p", say(`fair.entropy.${own}`)),
          redeals.length > 0 && h("p", say("fair.restored")),
        ],
    folded(
      say("fair.details"),
      h(
        "dl.hashes",
        [{ commitment, secret }, ...redeals].map((deal) => [
          h("dt", say("fair.commitment")),
          h("dd", deal.commitment),
          h("dt", say("fair.secret")),
          h("dd", deal.secret),
        ]),
        h("dt", say("fair.entropy")),
        h("dd", entropy.join("\n") || say("none")),
      ),
    ),
    button(say("fair.download"), () => download(`perudo-${id}.json`, record)),
  ]);
}
