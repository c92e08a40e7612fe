// Standing orders, read and written as sentences.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { say } from "../lib/words.js";
import { button, iconButton, select } from "../ui/controls.js";
import { sheet } from "../ui/dialogs.js";
import { FACES, bidInWords, facesInWords } from "../ui/dice.js";

const MOST = 20;
const TESTS = /** @type {const} */ (["min", "exactly", "max", "any"]);

/** @param {Schema["Order"]} order */
function sentence({ when: { face, min, max } = {}, then }) {
  const amount = (/** @type {number} */ quantity) =>
    face ? bidInWords({ quantity, face }) : say("orders.of_any", { count: quantity });
  let test = face ? say("orders.if.face", { faces: facesInWords(face) }) : say("orders.if.any");
  if (min && max)
    test =
      min === max
        ? say("orders.if.exactly", { bid: amount(min) })
        : say("orders.if.between", { min, bid: amount(max) });
  else if (min) test = say("orders.if.min", { bid: amount(min) });
  else if (max) test = say("orders.if.max", { bid: amount(max) });
  const action =
    then.type === "bid"
      ? say("orders.then.bid", { bid: bidInWords(then) })
      : say("orders.then.call", { call: say(`call.${then.type}`) });
  return say("orders.sentence", { test, action });
}

/** Whether the standing bid would set it off at once. @param {Game} game @param {Schema["Order"]} order */
function firesNow({ round, you }, { when: { face, min = 1, max = Infinity } = {}, then }) {
  const bid = round?.bids.at(-1);
  if (!bid || !you || (face && face !== bid.face) || bid.quantity < min || bid.quantity > max) return false;
  if (then.type !== "bid") return you.legal[then.type];
  return you.legal.bids.some(
    (span) => span.face === then.face && span.min <= then.quantity && then.quantity <= span.max,
  );
}

/** @param {import("./model.js").Table} table */
export function showOrders(table) {
  const { id, game } = table;
  const round = game.round?.number ?? 0;
  const dice = game.players.reduce((sum, player) => sum + player.dice, 0);
  const likely = Math.min(dice, Math.max(Math.ceil(dice / 3), game.round?.bids.at(-1)?.quantity ?? 0) + 1);
  const draft = {
    test: /** @type {(typeof TESTS)[number]} */ ("min"),
    amount: likely,
    of: 0,
    type: /** @type {Schema["Action"]["type"]} */ ("dudo"),
    quantity: likely,
    face: 6,
  };
  /** @type {[number, string][]} */
  const amounts = Array.from({ length: dice }, (_, at) => [at + 1, String(at + 1)]);
  /** @type {[number, string][]} */
  const faces = FACES.map((face) => [face, facesInWords(face)]);
  const types = /** @type {const} */ (["dudo", "calza", "bid"]).filter(
    (type) => type !== "calza" || game.rules.calza_by !== "off",
  );
  const store = async (/** @type {Schema["Order"][]} */ orders) => {
    table.orders = await api("put", "/games/{id}/orders", { id, body: { round, orders } });
    table.sync();
  };

  sheet(say("orders.title"), (close) => {
    if (table.game.round?.number !== round)
      return [h("p", say("orders.lapsed")), button(say("orders.back"), close, "primary", { key: "back" })];
    const { test, amount, of, type, quantity, face } = draft;
    const orders = table.standingOrders;
    /** @type {Schema["Order"]} */
    const order = {
      when: {
        face: of || undefined,
        min: test === "min" || test === "exactly" ? amount : undefined,
        max: test === "max" || test === "exactly" ? amount : undefined,
      },
      then: type === "bid" ? { type, quantity, face } : { type },
    };
    return [
      h("p.muted", say("orders.what")),
      orders.length > 0 &&
        h(
          "ol.orders",
          orders.map((kept, at) =>
            h(
              "li",
              h("span", sentence(kept)),
              iconButton("close", say("orders.remove"), () => store(orders.toSpliced(at, 1))),
            ),
          ),
        ),
      orders.length < MOST && [
        h(
          "div.fields",
          { key: "if" },
          select(
            say("orders.when"),
            TESTS.map((test) => [test, say(`orders.test.${test}`)]),
            test,
            (value) => (draft.test = value),
          ),
          test !== "any" && select(say("picker.quantity"), amounts, amount, (value) => (draft.amount = value)),
          select(say("picker.face"), [[0, say("orders.any_face")], ...faces], of, (value) => (draft.of = value)),
        ),
        h(
          "div.fields",
          { key: "then" },
          select(
            say("orders.then"),
            types.map((type) => [type, say(`orders.do.${type}`)]),
            type,
            (value) => (draft.type = value),
          ),
          type === "bid" && [
            select(say("picker.quantity"), amounts, quantity, (value) => (draft.quantity = value)),
            select(say("picker.face"), faces, face, (value) => (draft.face = value)),
          ],
        ),
        h(
          "p.preview",
          { role: "status" },
          sentence(order),
          firesNow(table.game, order) && h("b", " ", say("orders.at_once")),
        ),
        button(say("orders.add"), () => store([...orders, order]), "primary"),
      ],
    ];
  });
}
