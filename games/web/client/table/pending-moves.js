// A move is stored and retried until the server responds, even across a page reload.
// Retries are idempotent because a move includes its `turn`: the server plays it once, and only on that turn.

import { Problem, api, isTransient, hasCode } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { readStored, writeStored } from "../lib/storage.js";
import { backOff } from "../lib/time.js";
import { t } from "../lib/i18n.js";
import { bidInWords } from "../ui/dice.js";
import { errorMessage, toast } from "../ui/notices.js";

/** @typedef {Schema["BidMove"] | Schema["CallMove"]} Move */
/** @typedef {{game?: Game, errorText?: string}} SendResult */

/** By game id. @type {Map<string, {move: Move, failures: number}>} */
export const pendingMoves = new Map();
/** By game id. The open table registers one. @type {Map<string, (result: SendResult) => void>} */
export const resultHandlers = new Map();

/** @param {Schema["Action"]} move */
export function moveInWords(move) {
  return move.type === "bid" ? bidInWords(move) : t(`call.${move.type}`);
}

export function resumeSending() {
  for (const [id, move] of Object.entries(stored())) send(id, move);
}

/** @param {string} id @param {Move} move */
export async function send(id, move) {
  if (pendingMoves.has(id)) return;
  const attempt = { move, failures: 0 };
  pendingMoves.set(id, attempt);
  writeStored("moves", { ...stored(), [id]: move });
  redraw();
  const result = await deliver(id, attempt);
  pendingMoves.delete(id);
  writeStored("moves", { ...stored(), [id]: undefined });
  const handler = resultHandlers.get(id);
  if (handler) handler(result);
  else if (result.errorText) toast(result.errorText);
  redraw();
}

/** @param {string} id @param {{move: Move, failures: number}} attempt @returns {Promise<SendResult>} */
async function deliver(id, attempt) {
  const player = session.me?.id;
  while (session.me?.id === player) {
    try {
      return await api("post", "/games/{id}/moves", { id, body: attempt.move });
    } catch (error) {
      const move = moveInWords(attempt.move);
      if (hasCode(error, "stale_turn")) return { errorText: t("move.stale", { move }) };
      if (!isTransient(error)) return { errorText: t("move.refused", { move, why: errorMessage(error) }) };
      attempt.failures++;
      redraw();
      await backOff(attempt.failures, error instanceof Problem ? error.retryAfter : 0);
    }
  }
  return {};
}

function stored() {
  return readStored("moves", /** @type {Record<string, Move>} */ ({}));
}
