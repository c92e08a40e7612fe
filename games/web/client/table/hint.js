// What to do, for someone who has come straight to a table. It goes once they have made a few moves.

import { awaitsMe } from "../lib/awaiting.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { say } from "../lib/words.js";
import { bidInWords } from "../ui/dice.js";

const MOVES_TO_LEARN = 3;

/** @param {Game} game */
export function hint(game) {
  if (!awaitsMe(game) || recall("practice", 0) >= MOVES_TO_LEARN) return null;
  const bid = game.round?.bids.at(-1);
  return h("p.hint", bid ? say("hint.answer", { bid: bidInWords(bid) }) : say("hint.open"));
}

export function practise() {
  remember("practice", Math.min(MOVES_TO_LEARN, recall("practice", 0) + 1));
}
