// The table: the screen of one game, from its waiting room to its end.

import { awaiting, awaitsMe } from "../lib/awaiting.js";
import { find, h, painters, redraw } from "../lib/dom.js";
import { say } from "../lib/words.js";
import { button, iconButton } from "../ui/controls.js";
import { sheet } from "../ui/dialogs.js";
import { icon } from "../ui/icons.js";
import { titleOf } from "../ui/names.js";
import { chat } from "./chat.js";
import { dock } from "./dock.js";
import { ending } from "./ending.js";
import { felt, ownHand } from "./felt.js";
import { showMenu } from "./menu.js";
import { Table } from "./model.js";
import { reveal } from "./reveal.js";
import { scroller, story } from "./story.js";
import { waitingRoom } from "./waiting.js";

const wide = matchMedia("(min-width: 60rem)");
wide.addEventListener("change", redraw);

/** @type {Loader} */
export async function table({ part, signal }) {
  const table = await Table.open(part, signal);
  if (!signal.aborted) painters.add(keepFocus);
  signal.addEventListener("abort", () => painters.delete(keepFocus));
  return () => ({
    title: awaitsMe(table.game) ? say("status.turn.you") : titleOf(table.game),
    bare: true,
    body: h(
      "div.table",
      { "data-turn": table.game.turn },
      bar(table),
      table.game.status === "waiting" ? waitingRoom(table) : board(table),
      wide.matches && side(table),
    ),
  });
}

/** A move takes away the button that made it. The keyboard must not be sent back to the top of the page. */
function keepFocus() {
  if (document.activeElement?.matches("body, main") && getSelection()?.isCollapsed !== false)
    find(".dock")?.focus({ preventScroll: true });
}

/** Whether there is anybody to talk to. @param {Game} game */
function sociable({ you, players, status }) {
  return you && (status === "waiting" || players.some(({ bot, seat }) => !bot && seat !== you.seat));
}

/** @param {Table} table */
function bar(table) {
  const { id, game, unread } = table;
  const others = awaiting.filter((other) => other !== id);
  // Round and round, so that a game which is left for later does not come straight back.
  const next = awaiting[(awaiting.indexOf(id) + 1) % awaiting.length];
  const number = table.reveals[0]?.number ?? game.round?.number;
  const openChat = () => sheet(say("chat.title"), () => chat(table), "tall");
  return h(
    "div.bar",
    h("a.button.round", { href: "/", "aria-label": say("nav.games"), title: say("nav.games") }, icon("back")),
    h("div.heading", h("h1", h("bdi", titleOf(game))), number && h("p", say("table.round", { number }))),
    others.length > 0 &&
      h(
        "a.button.round",
        {
          key: "next",
          href: `/games/${next}`,
          "aria-label": say("table.awaiting", { count: others.length }),
          title: say("table.next_game"),
        },
        icon("games"),
        h("span.badge", others.length),
      ),
    !wide.matches &&
      sociable(game) &&
      button([icon("chat"), unread > 0 && h("span.badge", unread)], openChat, "round", {
        key: "chat",
        "aria-label": unread ? say("chat.unread", { count: unread }) : say("chat.title"),
      }),
    game.status !== "waiting" && iconButton("menu", say("menu.title"), () => showMenu(table)),
  );
}

/** @param {Table} table */
function board(table) {
  const { game } = table;
  const [ended] = table.reveals;
  return h(
    "div.board",
    missed(table),
    h("div.felt", ended ? reveal(game, ended) : game.round ? felt(table, game.round) : ending(game)),
    h("div.near", !ended && game.round && ownHand(table), dock(table)),
  );
}

/** @param {Table} table */
function missed(table) {
  const { game, missed } = table;
  // One bid, or one reveal, is on the table already.
  const plain = missed.filter(({ type }) => type !== "bid_made" && type !== "round_ended").length === 0;
  if (missed.length < (plain ? 2 : 1)) return null;
  return h(
    "section.missed",
    { "aria-labelledby": "missed" },
    h(
      "div.head",
      h("h2", { id: "missed" }, say("story.missed")),
      iconButton("close", say("story.dismiss"), () => (table.missed = [])),
    ),
    scroller(say("story.title"), story(game, missed)),
  );
}

/** @param {Table} table */
function side(table) {
  const { game } = table;
  return h(
    "div.side",
    game.started_at &&
      h(
        "section.card",
        { key: "story" },
        h("h2", say("story.title")),
        scroller(say("story.title"), story(game, table.events)),
      ),
    sociable(game) && h("section.card", { key: "chat" }, h("h2", say("chat.title")), chat(table)),
  );
}
