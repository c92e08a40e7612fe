// What a tap on a seat opens.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { DAY, HOUR, duration, when } from "../lib/time.js";
import { say } from "../lib/words.js";
import { button, link } from "../ui/controls.js";
import { sheet } from "../ui/dialogs.js";
import { nameOf, profilePath } from "../ui/names.js";
import { toast } from "../ui/notices.js";
import { block, report } from "../ui/report.js";
import { facts } from "../ui/rule-options.js";

/** @param {import("./model.js").Table} table @param {number} seat */
export function showPlayer(table, seat) {
  sheet(nameOf(table.game, seat), (close) => {
    const { id, game } = table;
    const player = game.players[seat];
    if (!player) return null;
    const { user, bot, out, vacation_until } = player;
    const hostMayHelp =
      game.you?.seat === game.host &&
      game.visibility === "private" &&
      !game.rated &&
      game.clock.turn_seconds >= HOUR &&
      game.status === "active" &&
      user &&
      !out;
    /** @type {[string, Child][]} */
    const known = [
      [say("seat.dice"), out ? say(`out.${out}`) : player.dice],
      [say("seat.timeouts"), player.timeouts > 0 && `${player.timeouts} / ${game.clock.max_timeouts}`],
      [say("new.bank"), !bot && game.clock.bank_seconds > 0 && duration(player.bank_seconds)],
      [say("vacation.title"), vacation_until && say("status.until", { when: when(vacation_until) })],
    ];
    return [
      bot && h("p", say(`bot.${bot}.about`)),
      facts(known.filter(([, value]) => value)),
      hostMayHelp &&
        game.round?.to_move === seat &&
        button(say("host.extend"), async () => {
          table.adopt(await api("post", "/games/{id}/extend", { id, body: { seconds: DAY, turn: game.turn } }));
          close();
          toast(say("host.extended"));
        }),
      hostMayHelp &&
        !player.substituted &&
        button(say("host.substitute"), async () => {
          table.adopt(await api("post", "/games/{id}/substitute", { id, body: { seat } }));
          close();
        }),
      user && link(say("seat.profile"), profilePath(user)),
      user &&
        session.me &&
        h(
          "div.pair",
          button(say("report.title"), () => report([user.username], id), "quiet"),
          button(say("block.do"), () => block(user.username), "quiet"),
        ),
    ];
  });
}
