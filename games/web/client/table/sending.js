// A move is kept until the server has answered it, and sent again until then, even after a reload.
// That is safe because it names its turn: the server plays it once, and on no other position.

import { Problem, api, passing, refused } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { recall, remember } from "../lib/storage.js";
import { backOff } from "../lib/time.js";
import { say } from "../lib/words.js";
import { bidInWords } from "../ui/dice.js";
import { explain, toast } from "../ui/notices.js";

/** @typedef {Schema["BidMove"] | Schema["CallMove"]} Move */
/** @typedef {{game?: Game, fault?: string}} Outcome */

/** By game. @type {Map<string, {move: Move, failures: number}>} */
export const unanswered = new Map();
/** The open table takes the outcomes of its own game. @type {Map<string, (outcome: Outcome) => void>} */
export const takers = new Map();

/** @param {Schema["Action"]} move */
export function moveInWords(move) {
  return move.type === "bid" ? bidInWords(move) : say(`call.${move.type}`);
}

export function resumeSending() {
  for (const [id, move] of Object.entries(stored())) send(id, move);
}

/** @param {string} id @param {Move} move */
export async function send(id, move) {
  if (unanswered.has(id)) return;
  const attempt = { move, failures: 0 };
  unanswered.set(id, attempt);
  remember("moves", { ...stored(), [id]: move });
  redraw();
  const outcome = await deliver(id, attempt);
  unanswered.delete(id);
  remember("moves", { ...stored(), [id]: undefined });
  const take = takers.get(id);
  if (take) take(outcome);
  else if (outcome.fault) toast(outcome.fault);
  redraw();
}

/** @param {string} id @param {{move: Move, failures: number}} attempt @returns {Promise<Outcome>} */
async function deliver(id, attempt) {
  const player = session.me?.id;
  while (session.me?.id === player) {
    try {
      return await api("post", "/games/{id}/moves", { id, body: attempt.move });
    } catch (error) {
      const move = moveInWords(attempt.move);
      if (refused(error, "stale_turn")) return { fault: say("move.stale", { move }) };
      if (!passing(error)) return { fault: say("move.refused", { move, why: explain(error) }) };
      attempt.failures++;
      redraw();
      await backOff(attempt.failures, error instanceof Problem ? error.retryAfter : 0);
    }
  }
  return {};
}

function stored() {
  return recall("moves", /** @type {Record<string, Move>} */ ({}));
}
