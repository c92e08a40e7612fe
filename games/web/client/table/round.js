// The round in play: who has how many dice, the bids so far, and the player's own hand.

import { classes, h, redraw } from "../lib/dom.js";
import { when } from "../lib/time.js";
import { t, tNodes } from "../lib/i18n.js";
import { bidChip, cup, diceCount, die, hand, thinking } from "../ui/dice.js";
import { playerMessage, labelOf, nameOf, nameTag } from "../ui/names.js";
import { hint } from "./hint.js";
import { showPlayer } from "./players.js";

/** @typedef {import("./model.js").Table} Table */

/** @param {Table} table @param {Schema["Round"]} round */
export function roundInPlay(table, round) {
  const { players, you } = table.game;
  // In playing order, from the player after the viewer.
  const others = you ? [...players.slice(you.seat + 1), ...players.slice(0, you.seat)] : players;
  const size = others.length > 6 ? "many" : others.length > 3 ? "several" : "few";
  return [
    h(
      "ul.seats",
      { class: size, "aria-label": t("table.players") },
      others.map((player, at) =>
        h(
          "li",
          { key: player.seat, vars: { arc: others.length > 1 ? ((2 * at) / (others.length - 1) - 1) ** 2 : 0 } },
          seat(table, player, round),
        ),
      ),
    ),
    centre(table, round),
  ];
}

/** @param {Table} table @param {Player} player @param {Schema["Round"]} round */
function seat(table, player, round) {
  const { game } = table;
  const moving = game.status === "active" && round.to_move === player.seat;
  const bid = round.bids.findLast((bid) => bid.seat === player.seat);
  const state = stateOf(player);
  return h(
    "button.seat",
    { class: classes({ moving, out: player.out }), onclick: () => showPlayer(table, player.seat) },
    h("span.place", cup(player.seat), player.dice > 0 && h("b.count", { "aria-hidden": true }, player.dice)),
    nameTag(nameOf(game, player.seat)),
    !player.out && diceCount(player.dice, game.rules.dice),
    state && h("small.state", state),
    moving && h("span.visually-hidden", t("table.to_move")),
    moving
      ? h("span.seat-bid", thinking())
      : bid &&
          h(
            "span.seat-bid",
            { key: `${bid.quantity} ${bid.face}`, class: bid === round.bids.at(-1) && "latest" },
            bidChip(bid),
          ),
  );
}

/** @param {Player} player */
function stateOf({ out, substituted, vacation_until, user }) {
  if (out) return t("seat.out");
  if (substituted) return t("seat.substituted");
  if (vacation_until) return t("seat.away");
  return user?.kind === "program" && t("name.program");
}

/** @param {Table} table @param {Schema["Round"]} round */
function centre({ game, pick }, { bids, palifico, aces_wild, to_move, number }) {
  const bid = bids.at(-1);
  // The server does not yet know of a palifico that is only selected in the picker.
  const wild = aces_wild && !(pick?.turn === game.turn && pick.palifico);
  const dice = game.players.reduce((sum, player) => sum + player.dice, 0);
  return h(
    "div.centre",
    palifico && h("p.ribbon", h("b", t("call.palifico")), " · ", t("table.palifico")),
    bid
      ? h(
          "div.standing",
          { key: `${number} ${bids.length}` },
          h("p", playerMessage(game, bid.seat, bid.stand_in ? "table.bid_for" : "table.bid")),
          bidChip(bid),
        )
      : h("p.opening", playerMessage(game, to_move, "table.opens")),
    h(
      "p.caption",
      t("table.dice", { count: dice }),
      wild && [" · ", tNodes("table.wild", { ace: h("span", { role: "img", "aria-label": t("faces.1") }, die(1)) })],
    ),
    bids.length > 1 &&
      h(
        "div.bid-history",
        { tabindex: 0, role: "group", "aria-label": t("table.bids") },
        h(
          "ol",
          bids.map((made) => h("li", { class: `seat-${made.seat}` }, nameTag(labelOf(game, made.seat)), bidChip(made))),
        ),
      ),
    hint(game),
  );
}

/** @param {Table} table */
export function ownHand(table) {
  const { game, me, covered } = table;
  if (!me || !game.you) return null;
  if (me.out) return h("p.own", t("table.you_are_out", { place: me.place ?? "" }));
  const toggleCup = () => {
    table.covered = !covered;
    redraw();
  };
  return h(
    "div.own",
    { role: "group", "aria-label": t("hand.yours"), class: classes({ covered }) },
    h(
      "button.cup-toggle",
      { onclick: toggleCup, "aria-pressed": covered, "aria-label": t("hand.cover"), title: t("hand.cover") },
      cup(me.seat),
    ),
    covered
      ? h("p", t("hand.covered", { count: me.dice }))
      : h("div.rolled", { key: game.round?.number }, hand(game.you.hand)),
    me.vacation_until && h("small.state", t("seat.away_until", { when: when(me.vacation_until) })),
  );
}
