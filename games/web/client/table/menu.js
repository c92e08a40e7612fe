// All that a table offers besides moves.

import { api, refused } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { DAY, HOUR, duration, now, when } from "../lib/time.js";
import { known, say } from "../lib/words.js";
import { button, form, link, more, select } from "../ui/controls.js";
import { confirm, sheet } from "../ui/dialogs.js";
import { icon } from "../ui/icons.js";
import { chooseName, isNameless } from "../ui/rename.js";
import { report } from "../ui/report.js";
import { gameFacts } from "../ui/rule-options.js";
import { showOrders } from "./orders.js";
import { reveal } from "./reveal.js";
import { scroller, story } from "./story.js";

/** @typedef {import("./model.js").Table} Table */

/** @param {Table} table */
export function showMenu(table) {
  sheet(say("menu.title"), (close) => {
    const { id, game, playing } = table;
    const { last_round: last, you } = game;
    const people = game.players.flatMap(({ user, seat }) => (user && seat !== you?.seat ? user.username : []));
    /** @param {import("../ui/icons.js").Icon} picture @param {Word} label @param {() => unknown} work */
    const item = (picture, label, work) =>
      button([icon(picture), say(label)], () => (close(), work()), picture === "exit" ? "item grave" : "item", {
        key: label,
      });
    return h(
      "div.menu",
      game.started_at &&
        item("list", "story.title", () =>
          sheet(say("story.title"), () => scroller(say("story.title"), story(table.game, table.events))),
        ),
      last &&
        item("games", "menu.last_round", () =>
          sheet(say("table.round", { number: last.number }), () => h("div.felt", reveal(game, last))),
        ),
      last && link([icon("play"), say("replay.title")], `/games/${id}/replay`, "item"),
      playing && game.status === "active" && item("bolt", "orders.title", () => showOrders(table)),
      item("book", "menu.rules", () =>
        sheet(say("menu.rules"), () => [gameFacts(game), link(say("rules.title"), "/rules")]),
      ),
      you && game.started_at && item("clock", "clock.title", () => showClock(table)),
      playing &&
        people.length > 0 &&
        !game.pause &&
        game.clock.turn_seconds >= HOUR &&
        item("pause", "pause.propose", () => proposePause(table)),
      you && isNameless() && item("people", "name.choose", () => chooseName(table.sync)),
      you && people.length > 0 && item("flag", "menu.report", () => report(people, id)),
      playing && item("exit", "resign.do", () => resign(table)),
    );
  });
}

/** @param {Table} table */
async function resign(table) {
  if (!(await confirm(say("resign.ask"), h("p", say("resign.what")), say("resign.do")))) return;
  const send = (/** @type {number | undefined} */ turn) =>
    api("post", "/games/{id}/moves", { id: table.id, body: { type: "resign", turn } });
  // A game that was restored from a backup takes no move without its turn.
  const answer = await send(undefined).catch((error) =>
    refused(error, "stale_turn") ? send(table.game.turn) : Promise.reject(error),
  );
  table.adopt(answer.game);
}

/** @param {Table} table */
function proposePause(table) {
  const lengths = () =>
    select(
      say("pause.length"),
      [1, 3, 7, 14, 28].map((days) => [days, duration(days * DAY)]),
      7,
      undefined,
      { name: "days" },
    );
  sheet(say("pause.propose"), (close) =>
    form("pause", [h("p.muted", say("pause.what")), lengths()], say("pause.propose"), async (value) => {
      const until = new Date(now() + Number(value("days")) * DAY * 1000).toISOString();
      table.adopt(await api("post", "/games/{id}/pause", { id: table.id, body: { until } }));
      close();
    }),
  );
}

/** Why the player did or did not run out of time. @param {Table} table */
async function showClock({ id }) {
  const page = await api("get", "/games/{id}/clock", { id, query: { limit: 10 } });
  const word = (/** @type {string} */ key) => (known(key) ? say(key) : key);
  sheet(say("clock.title"), () => [
    page.results.length === 0 && h("p.muted", say("clock.empty")),
    h(
      "ol.lines",
      page.results.map((turn) =>
        h(
          "li",
          h(
            "div",
            h("b", when(turn.began_at), " · ", word(`clock.${turn.outcome ?? "running"}`)),
            h("small", say("clock.used", { time: duration(turn.used_seconds, "short"), when: when(turn.deadline) })),
            turn.stops.map((stop) =>
              h("small", `${word(`stop.${stop.reason}`)}: ${when(stop.from)} – ${when(stop.until)}`),
            ),
          ),
        ),
      ),
    ),
    more(page),
  ]);
}
