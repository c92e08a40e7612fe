// Choosing a move. The options come from `you.legal` and their order from `you.face_order`, so no rules are coded here.

import { api } from "../lib/api.js";
import { isMyTurn } from "../lib/my-turn.js";
import { h, renderers, redraw } from "../lib/dom.js";
import { t, tNodes } from "../lib/i18n.js";
import { button, stepper, toggle } from "../ui/controls.js";
import { confirm } from "../ui/dialogs.js";
import { FACES, bidChip, die, facesInWords } from "../ui/dice.js";
import { playerMessage, nameOf } from "../ui/names.js";
import { toast } from "../ui/notices.js";
import { countMove } from "./hint.js";
import { send } from "./pending-moves.js";

/** @typedef {import("./model.js").Table} Table */
/** `floor` is the quantity that the player has asked for, which is kept on a change of face if it is legal. */
/** @typedef {{turn: number, face: number, floor: number, palifico: boolean}} Pick */

const THINKING_SECONDS = 60;

/** @param {Table} table @param {Schema["You"]} you */
export function picker(table, { legal, face_order }) {
  const { game } = table;
  if (table.pick?.turn !== game.turn) table.pick = { turn: game.turn, face: 0, floor: 0, palifico: false };
  const pick = table.pick;
  const kind = pick.palifico ? "palifico_bids" : "bids";
  const spans = legal[kind];
  const [cheapest] = face_order[kind];
  const span = spans.find(({ face }) => face === pick.face) ?? spans.find(({ face }) => face === cheapest);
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
      toggle([h("b", t("picker.palifico")), h("small", t("picker.palifico_hint"))], pick.palifico, (palifico) =>
        change({ palifico }),
      ),
    h(
      "div.faces",
      { role: "radiogroup", "aria-label": t("picker.face") },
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
      stepper(t("picker.quantity"), bid.quantity, span, setQuantity),
      button(
        tNodes("picker.bid", { bid: bidChip(bid) }),
        () => makeBid(table, bid, pick.palifico),
        "primary place-bid",
      ),
    ),
  );
}

/** @param {Table} table @param {Bid} bid @param {boolean} palifico */
function makeBid(table, bid, palifico) {
  const move = { type: /** @type {const} */ ("bid"), ...bid, turn: table.game.turn };
  if (!palifico) return play(table, move);
  const text = [h("p.subject", bidChip(bid)), h("p", t("ask.palifico"))];
  return ask(table, { ...move, palifico }, t("call.palifico"), text, t("picker.palifico"));
}

/** @param {Table} table @param {Schema["Legal"]} legal */
export function calls(table, legal) {
  const offered = /** @type {const} */ (["calza", "dudo"]).filter((type) => legal[type]);
  return (
    offered.length > 0 &&
    h(
      "div.calls",
      offered.map((type) =>
        button([h("b", t(`call.${type}`)), " ", h("small", t(`call.${type}.means`))], () => call(table, type), type, {
          key: type,
        }),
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
    h("p.subject", playerMessage(game, bid.seat, "log.bid", { bid: bidChip(bid) })),
    h(
      "p",
      t(type === "calza" && full ? "ask.calza_full" : `ask.${type}`, {
        quantity: bid.quantity,
        name: nameOf(game, bid.seat),
      }),
    ),
  ];
  return ask(table, { type, turn: game.turn }, t(`call.${type}`), text, t("ask.call", { call: t(`call.${type}`) }));
}

/**
 * Ask for confirmation, so that a stray tap cannot cost a die. A player alone with bots makes them wait.
 * The dialog closes if another move is made first.
 * @param {Table} table @param {import("./pending-moves.js").Move} move
 * @param {string} name @param {Child} text @param {string} action
 */
async function ask(table, move, name, text, action) {
  const { id, game } = table;
  const delayBots = async (/** @type {number} */ seconds) => {
    if (isMyTurn(game)) return;
    await api("put", "/games/{id}/bot-delay", { id, body: { turn: move.turn, seconds } }).catch(() => {});
  };
  const delayed = delayBots(THINKING_SECONDS);
  const stale = new AbortController();
  const watch = () => table.game.turn !== move.turn && stale.abort();
  renderers.add(watch);
  const variant = move.type === "bid" ? "solid" : `solid ${move.type}`; // `.bid` is the style of a bid's text.
  const agreed = await confirm(`${name}?`, text, action, { variant, signal: stale.signal });
  renderers.delete(watch);
  if (agreed) play(table, move);
  else if (stale.signal.aborted) toast(t("ask.outdated"));
  else delayed.then(() => delayBots(0));
}

/** @param {Table} table @param {import("./pending-moves.js").Move} move */
function play(table, move) {
  table.dismissMissed();
  table.showError("");
  countMove();
  send(table.id, move);
}
