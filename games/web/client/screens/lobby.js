// Finding strangers: a quick match, the open tables, and games to watch.

import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { go } from "../lib/router.js";
import { ensurePlayer, session } from "../lib/session.js";
import { oneAtATime, when } from "../lib/time.js";
import { say } from "../lib/words.js";
import { AS_TYPED, button, card, choice, field, folded, form, link, more, section, toggle } from "../ui/controls.js";
import { gameRow, rows } from "../ui/game-list.js";
import { icon } from "../ui/icons.js";

const SPEEDS = /** @type {const} */ (["live", "hourly", "daily"]);
const PAGE = 20;

/** @type {Loader} */
export async function lobby({ signal }) {
  const tables = () => api("get", "/lobby", { query: { limit: PAGE } });
  let [open, running, search] = await Promise.all([
    tables(),
    api("get", "/games", { query: { status: "active", limit: 5 } }),
    session.me && api("get", "/me/matchmaking"),
  ]);
  const wanted = {
    speed: search?.search?.speed ?? "live",
    seats: search?.search?.seats ?? 2,
    rated: search?.search?.rated ?? true,
  };
  const mayBeRated = () => Boolean(session.me && session.me.kind !== "guest");
  let expired = false;

  /** @param {Schema["Matchmaking"]} latest */
  const take = (latest) => {
    search = latest;
    expired = latest.status === "expired";
    if (latest.game && !signal.aborted) go(`/games/${latest.game}`);
  };
  const refresh = oneAtATime(async () => {
    try {
      if (search?.status === "waiting") take(await api("get", "/me/matchmaking"));
      if (open.results.length <= PAGE && !document.hidden) open = await tables();
      redraw();
    } catch {
      // The next look will do.
    }
  });
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), 10_000);
  listen((frame) => (!frame || frame.type === "game_started") && refresh(), signal);

  const start = async () => {
    await ensurePlayer();
    if (search?.status === "matched") await api("delete", "/me/matchmaking");
    take(await api("put", "/me/matchmaking", { body: { ...wanted, rated: wanted.rated && mayBeRated() } }));
  };
  const stop = async () => {
    await api("delete", "/me/matchmaking");
    search = null;
  };
  const enterCode = (/** @type {(name: string) => string} */ value) =>
    go(`/join/${encodeURIComponent(value("code").trim().replace(/\/+$/, "").split("/").at(-1) ?? "")}`);

  return () => ({
    title: say("lobby.title"),
    body: [
      h("div.title", h("h1", say("lobby.title")), link([icon("plus"), say("new.title")], "/new")),
      card(
        say("lobby.match"),
        search?.status === "waiting" && search.search
          ? [
              h("p.sending", { role: "status" }, say("lobby.searching", { when: when(search.search.expires_at) })),
              button(say("lobby.stop"), stop),
            ]
          : [
              expired && h("p.offer", { role: "status" }, say("lobby.expired")),
              h(
                "div.columns",
                choice(
                  say("new.turn"),
                  SPEEDS.map((speed) => [speed, say(`speed.${speed}`)]),
                  wanted.speed,
                  (speed) => (wanted.speed = speed),
                ),
                choice(
                  say("new.seats"),
                  [2, 3, 4, 6].map((seats) => [seats, seats]),
                  wanted.seats,
                  (seats) => (wanted.seats = seats),
                ),
              ),
              mayBeRated() &&
                toggle(
                  [h("b", say("new.rated")), h("small", say("lobby.rated"))],
                  wanted.rated,
                  (rated) => (wanted.rated = rated),
                ),
              button(say("lobby.find"), start, "primary"),
            ],
      ),
      section(
        say("lobby.open"),
        open.results.length ? rows(open.results.map((game) => gameRow(game))) : h("p.muted", say("lobby.empty")),
        more(open),
      ),
      folded(
        say("lobby.code"),
        form(
          "code",
          field(say("lobby.code_label"), {
            name: "code",
            required: true,
            maxlength: 300,
            autocomplete: "off",
            ...AS_TYPED,
          }),
          say("lobby.code_open"),
          enterCode,
          "",
        ),
      ),
      running.results.length > 0 &&
        section(say("lobby.watch"), rows(running.results.map((game) => gameRow(game))), more(running)),
    ],
  });
}
