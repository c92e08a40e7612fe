// What players and games are called.

import { h } from "../lib/dom.js";
import { duration } from "../lib/time.js";
import { known, listed, say, tell } from "../lib/words.js";

/** @param {Game} game @param {number | null} seat */
export function nameOf({ players }, seat) {
  const player = players[seat ?? -1];
  if (!player?.bot) return player?.user?.username ?? say("name.deleted");
  const alike = players.filter((other) => other.bot === player.bot);
  return say(`bot.${player.bot}`) + (alike.length > 1 ? ` ${alike.indexOf(player) + 1}` : "");
}

/** As `nameOf`, but the viewer is "You". @param {Game} game @param {number} seat */
export function labelOf(game, seat) {
  return seat === game.you?.seat ? say("name.you") : nameOf(game, seat);
}

/**
 * A sentence about a player, in the second person if that is the viewer.
 * @param {Game} game @param {number | null} seat @param {Word} key @param {Record<string, Child>} [values]
 */
export function about(game, seat, key, values = {}) {
  const own = `${key}.you`;
  return tell(seat === game.you?.seat && known(own) ? own : key, { name: h("bdi", nameOf(game, seat)), ...values });
}

/** @param {Game} game */
export function titleOf(game) {
  if (game.name) return game.name;
  const others = game.players.filter(({ seat }) => seat !== game.you?.seat).map(({ seat }) => nameOf(game, seat));
  const alone = game.status === "waiting" && game.players.every(({ bot, seat }) => bot || seat === game.you?.seat);
  if (alone || !others.length) return say("game.unnamed");
  return others.length > 3
    ? say("game.many", { names: others.slice(0, 2).join(", "), count: others.length - 2 })
    : listed(others);
}

/** @param {Game | Schema["Invitation"]} game */
export function termsOf({ seats, clock, rated }) {
  return [
    say("terms.seats", { count: seats }),
    say("terms.turn", { time: duration(clock.turn_seconds) }),
    rated && say("terms.rated"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Schema["PublicUser"] | null} user */
export function kindTag(user) {
  return user?.kind === "program" && h("span.tag", say("name.program"));
}

/** @param {Schema["PublicUser"]} user */
export function profilePath({ username }) {
  return `/players/${encodeURIComponent(username)}`;
}
