// A hint for new players, shown until they have made a few moves.

import { isMyTurn } from "../lib/my-turn.js";
import { h } from "../lib/dom.js";
import { readStored, writeStored } from "../lib/storage.js";
import { t } from "../lib/i18n.js";
import { bidInWords } from "../ui/dice.js";

const MOVES_TO_LEARN = 3;

/** @param {Game} game */
export function hint(game) {
  if (!isMyTurn(game) || readStored("practice", 0) >= MOVES_TO_LEARN) return null;
  const bid = game.round?.bids.at(-1);
  return h("p.hint", bid ? t("hint.answer", { bid: bidInWords(bid) }) : t("hint.open"));
}

export function countMove() {
  writeStored("practice", Math.min(MOVES_TO_LEARN, readStored("practice", 0) + 1));
}
