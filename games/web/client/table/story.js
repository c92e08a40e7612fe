// A game's events, as sentences.

import { h } from "../lib/dom.js";
import { when } from "../lib/time.js";
import { known, say, tell } from "../lib/words.js";
import { bidChip, bidInWords } from "../ui/dice.js";
import { about, nameOf } from "../ui/names.js";
import { callLine, outcomeLine } from "./reveal.js";

const ROUTINE = [
  "player_joined",
  "player_left",
  "seats_held",
  "turn_started",
  "deadline_changed",
  "player_nudged",
  "bank_spent",
  "game_renamed",
  "game_started",
];

/** Whether a player who was away would want to be told. @param {GameEvent} event */
export function isNews({ type }) {
  return !ROUTINE.includes(type) && type !== "round_started";
}

/** @param {Game} game @param {GameEvent} event @returns {Child} Nothing, for an event not worth a line. */
export function line(game, event) {
  switch (event.type) {
    case "game_started": {
      const last = event.roll_off.at(-1) ?? [];
      return about(game, last.indexOf(Math.max(...last.map(Number))), "story.roll_off");
    }
    case "round_started":
      return h("b", say("table.round", { number: event.number }));
    case "bid_made":
      return about(game, event.seat, event.stand_in ? "story.bid_for" : "story.bid", { bid: bidChip(event) });
    case "round_ended":
      return [
        h("p", callLine(game, event)),
        " ",
        h(
          "p",
          event.count !== null && [say("reveal.found", { count: event.count }), " "],
          h("b", outcomeLine(game, event)),
        ),
      ];
    case "player_out":
      return about(game, event.seat, "story.out", { place: event.place });
    case "game_finished":
      return about(game, event.winner, "end.winner");
    case "vacation_changed":
      return about(game, event.seat, event.until ? "story.away" : "story.back", {
        when: event.until && when(event.until),
      });
    case "game_paused":
      return tell("status.paused", { when: when(event.until) });
    default: {
      const key = `story.${event.type}`;
      return known(key) && about(game, "seat" in event ? event.seat : null, key);
    }
  }
}

/** Where things stand, for a screen reader. @param {Game} game */
export function speak(game) {
  const { round, you } = game;
  if (!round) return "";
  if (round.to_move !== you?.seat) return say("status.turn", { name: nameOf(game, round.to_move) });
  const bid = round.bids.at(-1);
  return [
    say("status.turn.you"),
    bid && say("speak.bid", { bid: bidInWords(bid) }),
    `${say("hand.yours")}: ${you.hand.join(", ")}`,
  ]
    .filter(Boolean)
    .join(". ");
}

/** @param {Game} game @param {GameEvent[]} events */
export function story(game, events) {
  const items = events.flatMap((event) => {
    const words = line(game, event);
    return words ? h("li", { key: event.seq, class: event.type }, words) : [];
  });
  return items.length ? h("ol.story", items) : h("p.muted", say("story.empty"));
}

/** A box that stays scrolled to its newest line. @param {string} label @param {Child} content */
export function scroller(label, content) {
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": label }, h("div", content));
}
