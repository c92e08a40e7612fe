// The games in which it is this player's turn, nearest deadline first.

import { api } from "./api.js";
import { redraw } from "./dom.js";
import { listen } from "./live.js";
import { session } from "./session.js";
import { oneAtATime } from "./time.js";

const CHANGES = ["turn_started", "game_paused", "game_resumed", "game_finished", "game_cancelled", "game_restored"];
/** @type {string[]} */
export let awaiting = [];

/** @param {Game} game */
export function awaitsMe(game) {
  return game.status === "active" && game.round?.to_move === game.you?.seat;
}

/** An open table knows its own game, so that needs no request. @param {Game} game */
export function noteTurn(game) {
  if (awaitsMe(game) !== awaiting.includes(game.id)) {
    set(awaitsMe(game) ? [...awaiting, game.id] : awaiting.filter((id) => id !== game.id));
  }
}

export function watchAwaiting() {
  const refresh = oneAtATime(async () => {
    if (!session.me || session.banned) return;
    // If this fails the stream has failed too, and its return brings us here again.
    const page = await api("get", "/games", { query: { your_turn: true, limit: 100 } }).catch(() => null);
    if (page) set(page.results.map((game) => game.id));
  });
  listen((frame) => {
    if (!frame || (CHANGES.includes(frame.type) && "game" in frame && location.pathname !== `/games/${frame.game}`))
      refresh();
  });
  for (const name of ["change", "closed"]) session.events.addEventListener(name, () => set([]));
}

/** @param {string[]} ids */
function set(ids) {
  awaiting = ids;
  navigator.setAppBadge?.(ids.length).catch(() => {});
  redraw();
}
