// Choosing a move. All that it offers comes from `you.legal`, so it knows none of the rules.

import { h, painters, redraw } from "../lib/dom.js";
import { say, tell } from "../lib/words.js";
import { button, stepper, toggle } from "../ui/controls.js";
import { confirm } from "../ui/dialogs.js";
import { FACES, bidChip, die, facesInWords } from "../ui/dice.js";
import { about, nameOf } from "../ui/names.js";
import { practise } from "./hint.js";
import { moveInWords, send } from "./sending.js";

/** @typedef {import("./model.js").Table} Table */
/** `floor` is the quantity that the player has asked for, which a change of face keeps if it can. */
/** @typedef {{turn: number, face: number, floor: number, palifico: boolean}} Pick */

/** A bid of wild aces ranks just above twice as many of any other face. @param {Schema["Span"][]} spans @param {boolean} wild */
export function cheapest(spans, wild) {
  const rank = (/** @type {Schema["Span"]} */ { face, min }) =>
    wild && face === 1 ? 2 * min * 10 + 7 : min * 10 + face;
  return spans.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** @param {Table} table @param {Schema["Legal"]} legal */
export function picker(table, legal) {
  const { game } = table;
  if (table.pick?.turn !== game.turn) table.pick = { turn: game.turn, face: 0, floor: 0, palifico: false };
  const pick = table.pick;
  const spans = pick.palifico ? legal.palifico_bids : legal.bids;
  const span =
    spans.find(({ face }) => face === pick.face) ??
    cheapest(spans, game.rules.aces_wild && !game.round?.palifico && !pick.palifico);
  if (!span) return null;
  const bid = { face: span.face, quantity: Math.min(span.max, Math.max(span.min, pick.floor)) };
  const change = (/** @type {Partial<Pick>} */ changes) => {
    Object.assign(pick, changes);
    redraw();
  };
  const setQuantity = (/** @type {number} */ floor) =>
    change({ face: span.face, floor: floor > span.min ? Math.min(floor, span.max) : 0 });
  return h(
    "div.picker",
    legal.palifico_bids.length > 0 &&
      toggle([h("b", say("picker.palifico")), h("small", say("picker.palifico_hint"))], pick.palifico, (palifico) =>
        change({ palifico }),
      ),
    h(
      "div.faces",
      { role: "radiogroup", "aria-label": say("picker.face") },
      FACES.map((face) =>
        h(
          "label",
          h("input", {
            type: "radio",
            name: "face",
            "aria-label": facesInWords(face),
            checked: face === bid.face,
            disabled: !spans.some((span) => span.face === face),
            onchange: () => change({ face }),
          }),
          die(face),
        ),
      ),
    ),
    h(
      "div.amount",
      stepper(say("picker.quantity"), bid.quantity, span, setQuantity),
      button(tell("picker.bid", { bid: bidChip(bid) }), () => makeBid(table, bid, pick.palifico), "primary place-bid"),
    ),
  );
}

/** @param {Table} table @param {Bid} bid @param {boolean} palifico */
function makeBid(table, bid, palifico) {
  const move = { type: /** @type {const} */ ("bid"), ...bid, turn: table.game.turn };
  if (!palifico) return play(table, move);
  const text = [h("p.subject", bidChip(bid)), h("p", say("ask.palifico"))];
  return ask(table, { ...move, palifico }, say("call.palifico"), text, say("picker.palifico"));
}

/** @param {Table} table @param {Schema["Legal"]} legal */
export function calls(table, legal) {
  const offered = /** @type {const} */ (["calza", "dudo"]).filter((type) => legal[type]);
  return (
    offered.length > 0 &&
    h(
      "div.calls",
      offered.map((type) =>
        button(
          [h("b", say(`call.${type}`)), " ", h("small", say(`call.${type}.means`))],
          () => call(table, type),
          type,
          { key: type },
        ),
      ),
    )
  );
}

/** @param {Table} table @param {"dudo" | "calza"} type */
function call(table, type) {
  const { game, me } = table;
  const bid = game.round?.bids.at(-1);
  if (!bid) return;
  const full = me?.dice === game.rules.dice;
  const text = [
    h("p.subject", about(game, bid.seat, "story.bid", { bid: bidChip(bid) })),
    h(
      "p",
      say(type === "calza" && full ? "ask.calza_full" : `ask.${type}`, {
        quantity: bid.quantity,
        name: nameOf(game, bid.seat),
      }),
    ),
  ];
  return ask(
    table,
    { type, turn: game.turn },
    say(`call.${type}`),
    text,
    say("ask.call", { call: say(`call.${type}`) }),
  );
}

/**
 * A call costs someone a die, so it takes a second tap in another place. The question lapses if the game moves on.
 * @param {Table} table @param {import("./sending.js").Move} move @param {string} name @param {Child} text @param {string} action
 */
async function ask(table, move, name, text, action) {
  const lapsed = new AbortController();
  const watch = () => table.game.turn !== move.turn && lapsed.abort();
  painters.add(watch);
  const agreed = await confirm(`${name}?`, text, action, { look: `solid ${move.type}`, signal: lapsed.signal });
  painters.delete(watch);
  if (agreed) play(table, move);
  else if (lapsed.signal.aborted) table.fault = say("move.stale", { move: moveInWords(move) });
}

/** @param {Table} table @param {import("./sending.js").Move} move */
function play(table, move) {
  table.fault = "";
  table.missed = [];
  practise();
  send(table.id, move);
}
