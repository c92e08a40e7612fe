// Under the table: whose turn it is and until when, and all that the player can do about it.

import { api } from "../lib/api.js";
import { awaiting, awaitsMe } from "../lib/awaiting.js";
import { classes, h, redraw } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { HOUR, countdown, secondsUntil, when } from "../lib/time.js";
import { say } from "../lib/words.js";
import { signInButton } from "../screens/failure.js";
import { button, link } from "../ui/controls.js";
import { thinking } from "../ui/dice.js";
import { icon } from "../ui/icons.js";
import { about } from "../ui/names.js";
import { pushOffer } from "../ui/push-switch.js";
import { afterGame } from "./ending.js";
import { shortcut } from "./keys.js";
import { showOrders } from "./orders.js";
import { calls, picker } from "./picker.js";
import { moveInWords, unanswered } from "./sending.js";

/** @typedef {import("./model.js").Table} Table */

const SETTLE_MS = 400;
let settled = { phase: "", at: 0 };

/** @param {Table} table */
export function dock(table) {
  const { game, reveals, fault } = table;
  const phase = `${game.id} ${reveals[0]?.number} ${awaitsMe(game) && game.turn} ${game.status}`;
  return h(
    "section.dock",
    {
      tabindex: -1,
      onkeydown: shortcut,
      "aria-label": say("dock.label"),
      class: classes({ mine: awaitsMe(game), settling: settling(phase) }),
    },
    fault && h("p.fault", { role: "alert" }, fault),
    status(game),
    reveals.length
      ? button([say(game.round ? "reveal.next" : "reveal.result"), icon("next")], () => table.goOn(), "primary go-on", {
          key: "go-on",
        })
      : game.round
        ? actions(table)
        : afterGame(table),
  );
}

/** Buttons that have just appeared take no tap, since it was aimed at what was there before. @param {string} phase */
function settling(phase) {
  if (phase !== settled.phase) {
    settled = { phase, at: performance.now() };
    setTimeout(redraw, SETTLE_MS + 20);
  }
  return performance.now() - settled.at < SETTLE_MS;
}

/** @param {Game} game */
function status(game) {
  const { round, pause } = game;
  if (game.status === "paused" && pause)
    return h("p.status", h("b", say("status.paused", { when: when(pause.until) })));
  if (!round) return null;
  const bot = game.players[round.to_move]?.bot;
  return h(
    "p.status",
    h("b", about(game, round.to_move, "status.turn")),
    bot
      ? thinking()
      : h(
          "span.until",
          countdown(round.deadline),
          secondsUntil(round.deadline) > HOUR / 6 && h("small", say("status.until", { when: when(round.deadline) })),
        ),
  );
}

/** @param {Table} table */
function actions(table) {
  const { id, game, me, playing, standingOrders } = table;
  const sending = unanswered.get(id);
  if (sending) {
    return h(
      "p.sending",
      { role: "status" },
      say(sending.failures ? "move.waiting" : "move.sending", { move: moveInWords(sending.move) }),
    );
  }
  const next = awaiting.find((other) => other !== id);
  const waiting = !awaitsMe(game);
  return [
    playing && pauseOffer(table),
    playing &&
      me?.substituted &&
      h(
        "div.offer",
        h("p", say("dock.substituted")),
        button(
          say("dock.reclaim"),
          async () => table.adopt(await api("delete", "/games/{id}/substitute", { id })),
          "small",
        ),
      ),
    game.you && [picker(table, game.you.legal), calls(table, game.you.legal)],
    waiting &&
      (playing || next) &&
      h(
        "div.pair",
        playing &&
          game.status === "active" &&
          button(
            [icon("bolt"), say("orders.title"), standingOrders.length > 0 && h("span.badge", standingOrders.length)],
            () => showOrders(table),
            "quiet",
          ),
        next && link([say("table.next_game"), icon("next")], `/games/${next}`, "primary"),
      ),
    !waiting && h("small.keys", say("dock.keys")),
    waiting && playing && untold(game) && pushOffer("quiet small"),
    me?.out && !next && link(say("new.title"), "/new", "primary"),
    !game.you && h("p.muted", say("dock.watching")),
    // A mail's link leads here too, in a browser that may not know the player.
    !session.me && h("div.offer", h("p", say("dock.sign_in")), signInButton("small")),
  ];
}

/** Whether the player may wait long, with no mail to call them back. @param {Game} game */
function untold({ clock, players, round }) {
  return !session.me?.email_verified && clock.turn_seconds >= HOUR && !players[round?.to_move ?? -1]?.bot;
}

/** @param {Table} table */
function pauseOffer(table) {
  const { id, game } = table;
  if (!game.pause) return null;
  const end = async () => table.adopt(await api("delete", "/games/{id}/pause", { id }));
  if (game.status === "paused")
    return game.pause.agreed.length ? button(say("pause.resume"), end) : h("p.muted", say("pause.moderator"));
  const agreed = game.pause.agreed.includes(game.you?.seat ?? -1);
  return h(
    "div.offer",
    h("p", say(agreed ? "pause.waiting" : "pause.proposed", { when: when(game.pause.until) })),
    h(
      "div.pair",
      button(say(agreed ? "withdraw" : "decline"), end, "small"),
      !agreed &&
        button(say("pause.agree"), async () => table.adopt(await api("post", "/games/{id}/pause", { id })), "small", {
          key: "agree",
        }),
    ),
  );
}
