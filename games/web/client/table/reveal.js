// The end of a round: the hands, the dice that counted, and the server's `outcome` in words.

import { classes, h } from "../lib/dom.js";
import { t, tNodes } from "../lib/i18n.js";
import { bidChip, cup, hand } from "../ui/dice.js";
import { playerMessage, labelOf, nameTag } from "../ui/names.js";

/** @type {Record<EndedRound["outcome"]["effect"], MessageKey>} */
const EFFECTS = {
  lost_die: "reveal.loses",
  lost_last_die: "reveal.loses_last",
  regained_die: "reveal.gains",
  kept_full_hand: "reveal.keeps",
  left_game: "void.round",
};

/** @param {Game} game @param {EndedRound & Told} round */
export function callLine(game, { call, caller, outcome, stand_in, by_order, bid, void_reason }) {
  if (call === "void") {
    const reason = outcome.effect === "lost_last_die" ? "timeout_last" : (void_reason ?? "removed");
    return playerMessage(game, outcome.seat, `void.${reason}`);
  }
  return playerMessage(game, caller, by_order ? "reveal.call_order" : stand_in ? "reveal.call_for" : "reveal.call", {
    call: h("b", t(`call.${call}`)),
    bid: bid && bidChip(bid),
  });
}

/** @param {Game} game @param {EndedRound} round */
export function outcomeLine(game, { call, outcome }) {
  // For a void round, `callLine` has already stated the effect.
  return call === "void" ? t("void.round") : playerMessage(game, outcome.seat, EFFECTS[outcome.effect]);
}

/** @param {Game} game @param {EndedRound & Told} round */
export function reveal(game, round) {
  const { call, bid, hands, dice } = round;
  const counted = call !== "void" && bid;
  const players = hands.filter((held) => held.length).length;
  return h(
    "div.reveal",
    { key: round.number, class: classes({ crowded: players > 5 }) },
    h(
      "div.call",
      h("h2", { class: call }, call === "void" ? t("void.title") : `${t(`call.${call}`)}!`),
      h("p", callLine(game, round)),
    ),
    h(
      "ul.hands",
      { vars: { full: Math.max(...hands.map((held) => held.length)) } },
      hands.map((held, seat) => {
        const change = (dice[seat] ?? 0) - held.length;
        return (
          held.length > 0 &&
          h(
            "li",
            { class: classes({ loser: change < 0, gainer: change > 0 }) },
            cup(seat),
            h(
              "span.who",
              nameTag(labelOf(game, seat)),
              counted && seat === bid.seat && h("small", t("reveal.bidder")),
              seat === round.caller && h("small", t("reveal.caller")),
            ),
            hand(held, counted ? round.counting_faces : undefined),
            h("b.change", change < 0 ? `−${-change}` : change > 0 && `+${change}`),
          )
        );
      }),
    ),
    h(
      "div.verdict",
      counted && [tally(round, bid.face), h("p", reason(game, round, bid))],
      h("p.outcome", outcomeLine(game, round)),
    ),
  );
}

/** The count as a sum: dice of the bid's face, plus any wild aces. @param {EndedRound} round @param {number} face */
function tally({ hands, counting_faces, count }, face) {
  const of = (/** @type {number} */ wanted) =>
    bidChip({ face: wanted, quantity: hands.flat().filter((die) => die === wanted).length });
  const wild = counting_faces.find((other) => other !== face);
  return h("p.tally", of(face), wild && [" + ", of(wild), " = ", h("b", count)]);
}

/** @param {Game} game @param {EndedRound} round @param {Schema["StandingBid"]} bid */
function reason(game, { outcome: { verdict }, count, aces_wild }, bid) {
  return [
    verdict && tNodes(`reveal.${verdict}`, { found: count, bid: bid.quantity }),
    game.rules.aces_wild && !aces_wild && ` ${t("reveal.palifico")}`,
  ];
}
