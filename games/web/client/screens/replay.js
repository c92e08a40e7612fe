// The finished rounds of a game, move by move, with every hand open and each move's chance.

import { all, api } from "../lib/api.js";
import { classes, find, h, redraw } from "../lib/dom.js";
import { percent, say, tell } from "../lib/words.js";
import { showCheck } from "../table/ending.js";
import { reveal } from "../table/reveal.js";
import { button, iconButton, link, select } from "../ui/controls.js";
import { bidChip, cup, hand } from "../ui/dice.js";
import { icon } from "../ui/icons.js";
import { about, labelOf, titleOf } from "../ui/names.js";
import { message } from "./failure.js";

/** @type {Loader} */
export async function replay({ part: id }) {
  const [game, events] = await Promise.all([
    api("get", "/games/{id}", { id }),
    all(api("get", "/games/{id}/events", { id })),
  ]);
  const ended = events.filter((event) => event.type === "round_ended");
  const back = () => link([icon("back"), say("orders.back")], `/games/${id}`, "small");
  const reviews = ended.length ? await all(api("get", "/games/{id}/review", { id, query: { limit: 100 } })) : [];
  let at = 0;
  /** The bid whose dice are picked out, or null for the round's end. @type {number | null} */
  let step = null;
  const turnTo = (/** @type {number} */ index) => {
    if (ended[index]) [at, step] = [index, null];
  };

  return () => {
    const round = ended[at];
    if (!round) return message(say("replay.title"), say("replay.empty"), back());
    const moves = reviews.find(({ number }) => number === round.number)?.moves ?? [];
    const wild = game.rules.aces_wild && !round.palifico;
    const counting = (/** @type {number} */ face) => (wild && face !== 1 ? [1, face] : [face]);
    const found = (/** @type {number} */ face) =>
      round.hands.flat().filter((die) => counting(face).includes(die)).length;
    const shown = round.bids[step ?? -1];
    const choose = (/** @type {number} */ index) => {
      step = round.bids[index] ? index : null;
      redraw();
      find(".replay > .felt")?.scrollIntoView({ block: "nearest" }); // On a phone it is above the list.
    };
    return {
      title: say("replay.title"),
      body: [
        h(
          "div.title",
          h("div", h("h1", say("replay.title")), h("p.muted", h("bdi", titleOf(game)))),
          h(
            "div.pair",
            back(),
            game.status === "finished" && button([icon("shield"), say("fair.check")], () => showCheck(id), "small"),
          ),
        ),
        h(
          "div.pager",
          iconButton("back", say("replay.previous"), () => turnTo(at - 1), { "aria-disabled": at === 0 }),
          select(
            say("replay.round"),
            ended.map(({ number }, index) => [index, say("table.round", { number })]),
            at,
            turnTo,
          ),
          iconButton("next", say("reveal.next"), () => turnTo(at + 1), { "aria-disabled": at === ended.length - 1 }),
        ),
        h(
          "div.replay",
          h(
            "div.felt",
            shown ? supposed(game, round, shown, counting(shown.face), found(shown.face)) : reveal(game, round),
          ),
          h(
            "div.stack",
            h(
              "ol.review",
              moves.map((move, index) => {
                const bid = round.bids[index];
                const right = bid ? found(bid.face) >= bid.quantity : round.loser !== move.seat;
                return h(
                  "li",
                  h(
                    "button",
                    { onclick: () => choose(index), "aria-pressed": bid ? step === index : step === null },
                    reviewed(game, move, bid, right),
                  ),
                );
              }),
            ),
            h("p.muted", say("replay.chance_hint")),
          ),
        ),
      ],
    };
  };
}

/** @param {Game} game @param {Schema["ReviewedMove"]} move @param {Bid | undefined} bid @param {boolean} right */
function reviewed(game, { seat, type, chance, blunder, better, stand_in }, bid, right) {
  const call = (/** @type {string} */ kind) => h("b", say(kind === "calza" ? "call.calza" : "call.dudo"));
  return [
    h(
      "span.move",
      bid
        ? about(game, seat, stand_in ? "story.bid_for" : "story.bid", { bid: bidChip(bid) })
        : about(game, seat, "replay.call", { call: call(type) }),
    ),
    h("span.tag", { class: classes({ right, wrong: !right }) }, say(right ? "replay.true" : "replay.false")),
    h("span.meter", { "aria-hidden": true, vars: { part: chance } }),
    h("small.chance", say("replay.chance", { chance: percent(chance) })),
    blunder &&
      h(
        "small.blunder",
        better
          ? tell("replay.better", { move: better.type === "bid" ? bidChip(better) : call(better.type) })
          : say("replay.silent"),
      ),
  ];
}

/** The open hands, as they bear on one bid. @param {Game} game @param {EndedRound} round @param {Schema["Bid"]} bid @param {number[]} counting @param {number} count */
function supposed(game, { hands }, bid, counting, count) {
  return h(
    "div.reveal.still",
    h("div.call", h("p.subject", about(game, bid.seat, "story.bid", { bid: bidChip(bid) }))),
    h(
      "ul.hands",
      { vars: { full: Math.max(...hands.map((held) => held.length)) } },
      hands.map(
        (held, seat) =>
          held.length > 0 &&
          h("li", cup(seat), h("span.who", h("bdi.name", labelOf(game, seat))), hand(held, counting), h("b.change")),
      ),
    ),
    h(
      "div.verdict",
      h("p", say(count >= bid.quantity ? "reveal.holds" : "reveal.fails", { found: count, bid: bid.quantity })),
    ),
  );
}
