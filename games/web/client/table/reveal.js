// The end of a round: the hands, the dice that counted, and the server's `outcome` in words.

import { classes, h } from "../lib/dom.js";
import { t, tNodes } from "../lib/i18n.js";
import { bidChip, cup, hand } from "../ui/dice.js";
import { playerMessage, labelOf } from "../ui/names.js";

/** @param {Game} game @param {EndedRound} round */
export function callLine(game, { call, caller, loser, stand_in, bid, void_reason }) {
  if (call === "void") return playerMessage(game, loser, `void.${void_reason ?? "removed"}`);
  return playerMessage(game, caller, stand_in ? "reveal.call_for" : "reveal.call", {
    call: h("b", t(`call.${call}`)),
    bid: bid && bidChip(bid),
  });
}

/** @param {Game} game @param {EndedRound} round */
export function outcomeLine(game, { call, caller, loser, gainer, dice, hands }) {
  if (call === "void") return t("void.round");
  if (loser !== null) return playerMessage(game, loser, dice[loser] ? "reveal.loses" : "reveal.loses_last");
  const gained = gainer !== null && (dice[gainer] ?? 0) > (hands[gainer]?.length ?? 0);
  return playerMessage(game, caller, gained ? "reveal.gains" : "reveal.keeps");
}

/** @param {Game} game @param {EndedRound} round */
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
              h("bdi.name", labelOf(game, seat)),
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
  return h("p.tally", of(face), counting_faces.length > 1 && [" + ", of(1), " = ", h("b", count)]);
}

/** @param {Game} game @param {EndedRound} round @param {Schema["StandingBid"]} bid */
function reason(game, { call, count, palifico }, bid) {
  const found = count ?? 0;
  const verdict =
    call === "calza" ? (found === bid.quantity ? "exact" : "inexact") : found >= bid.quantity ? "holds" : "fails";
  return [
    tNodes(`reveal.${verdict}`, { found, bid: bid.quantity }),
    palifico && game.rules.aces_wild && ` ${t("reveal.palifico")}`,
  ];
}
