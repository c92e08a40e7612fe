// Verifying a finished game's dice by recomputing them from its secret, as docs/records.md describes.
// The record comes from the server, so it is also compared with what this browser saved during the game.

import { hex } from "./api.js";
import { hmac, sha256 } from "./sha256.js";
import { saveGameNotes, gameNotes } from "./storage.js";

/** @typedef {{fault: "commitment" | "entropy" | "dice" | "shown" | null, dice: number}} Verdict */

const encoder = new TextEncoder();

/** Save each commitment the first time that it is seen. @param {Game} game */
export function saveCommitments({ id, fairness }) {
  const { commitment = fairness.commitment, redeals } = gameNotes(id);
  const now = Object.fromEntries((fairness.redeals ?? []).map((deal) => [deal.round, deal.commitment]));
  saveGameNotes(id, { commitment, redeals: { ...now, ...redeals } });
}

/** Save the hands and moves of each ended round, as first seen. @param {string} id @param {GameEvent[]} events */
export function saveRounds(id, events) {
  const ended = events.filter((event) => event.type === "round_ended");
  if (!ended.length) return;
  const { hands, moves } = gameNotes(id);
  saveGameNotes(id, {
    hands: { ...Object.fromEntries(ended.map((round) => [round.number, handsToText(round.hands)])), ...hands },
    moves: { ...Object.fromEntries(ended.map((round) => [round.number, hashOfRound(round)])), ...moves },
  });
}

/**
 * Compare the record's rounds and moves with the game's events, and with the `seen` rounds that this browser saved.
 * @param {Schema["Record"]} record @param {GameEvent[]} events @param {import("./storage.js").Notes} notes
 * @returns {{fault: "rounds" | "moves" | null, seen: number}}
 */
export function checkMoves({ rounds }, events, notes) {
  const ended = events.filter((event) => event.type === "round_ended");
  if (ended.length !== rounds.length) return { fault: "rounds", seen: 0 };
  const saved = ended.map(({ number }) => notes.moves?.[number]);
  const same = ended.every((round, at) => {
    const hash = hashOfMoves(rounds[at]?.moves ?? []);
    return hash === hashOfRound(round) && hash === (saved[at] ?? hash);
  });
  return { fault: same ? null : "moves", seen: saved.filter(Boolean).length };
}

/** @param {EndedRound} round */
function hashOfRound({ bids, call, caller, loser }) {
  return hashOfMoves([...bids, { seat: caller ?? loser, type: call }]);
}

/** @param {{seat: number | null, type?: string, quantity?: number, face?: number}[]} moves */
function hashOfMoves(moves) {
  const parts = moves.map(({ seat, type, quantity, face }) => [
    seat,
    quantity,
    face,
    type === "dudo",
    type === "calza",
  ]);
  return hex(sha256(encoder.encode(JSON.stringify(parts)))).slice(0, 16);
}

/** @param {Schema["Record"]} record @param {import("./storage.js").Notes} seen @returns {Verdict} */
export function checkDice({ fairness, rounds, roll_off }, seen) {
  const { redeals = [] } = fairness;
  const first = { round: 0, commitment: fairness.commitment, secret: fairness.secret };
  for (const { round, commitment, secret } of [first, ...redeals]) {
    const promised = (round ? seen.redeals?.[round] : seen.commitment) ?? commitment;
    if (promised !== commitment || hex(sha256(bytes(secret))) !== commitment) return { fault: "commitment", dice: 0 };
  }
  // Restoring a backup from before the game started may have dropped this browser's entropy.
  const opening = redeals.findLast((deal) => deal.roll_off) ?? first;
  if (seen.entropy && opening === first && !fairness.entropy.includes(seen.entropy))
    return { fault: "entropy", dice: 0 };

  let last = 0;
  const played = new Map(rounds.map(({ number, hands }) => [(last = number ?? last + 1), hands]));
  const rolls = [
    ...roll_off.flatMap((dice, at) =>
      dice.map((die, seat) => ({ deal: opening, label: `rolloff:${at + 1}:${seat}`, hand: die ? [die] : [] })),
    ),
    ...[...played].flatMap(([number, hands]) => {
      const deal = redeals.findLast(({ round }) => round <= number) ?? first;
      return hands.map((hand, seat) => ({ deal, label: `round:${number}:${seat}`, hand }));
    }),
  ];
  const mix = hex(sha256(encoder.encode(fairness.entropy.join("\n"))));
  if (rolls.some(({ deal, label, hand }) => String(roll(deal.secret, `${mix}:${label}`, hand.length)) !== String(hand)))
    return { fault: "dice", dice: 0 };
  for (const [number, shown] of Object.entries(seen.hands ?? {})) {
    const hands = played.get(Number(number));
    if (hands ? handsToText(hands) !== shown : !redeals.length) return { fault: "shown", dice: 0 };
  }
  return { fault: null, dice: rolls.reduce((sum, { hand }) => sum + hand.length, 0) };
}

/** @param {string | null} secret @param {string} label @param {number} size */
function roll(secret, label, size) {
  const dice = [];
  for (let block = 0; dice.length < size; block++) {
    for (const byte of hmac(bytes(secret), encoder.encode(`${label}:${block}`)))
      if (byte < 252) dice.push((byte % 6) + 1);
  }
  return dice.slice(0, size).sort();
}

/** @param {number[][]} hands */
function handsToText(hands) {
  return hands.map((hand) => hand.join("")).join(" ");
}

/** @param {string | null} text */
function bytes(text) {
  return Uint8Array.from(text?.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
