// What moderators have done to this player, and whom the player has blocked.

import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { day, when } from "../../lib/time.js";
import { say } from "../../lib/words.js";
import { button, card, field, folded, form } from "../../ui/controls.js";

/** @param {Schema["Sanction"][]} sanctions */
export function sanctionsCard(sanctions) {
  return (
    sanctions.length > 0 &&
    card(
      say("sanction.title"),
      sanctions.map((sanction) => {
        const { id, kind, status, until, appeal } = sanction;
        const send = async (/** @type {(name: string) => string} */ value) =>
          Object.assign(
            sanction,
            await api("post", "/me/sanctions/{id}/appeal", { id, body: { text: value("text") } }),
          );
        return h(
          "div.stack",
          { key: id },
          h(
            "p",
            h("b", say(`sanction.${kind}`)),
            ` · ${day(sanction.created_at)}`,
            status !== "active"
              ? ` · ${say(`sanction.${status}`)}`
              : until && ` · ${say("status.until", { when: when(until) })}`,
          ),
          h("blockquote", sanction.reason),
          appeal
            ? h("p.muted", say(`appeal.${appeal.status}`), " ", appeal.answer)
            : status === "active" &&
                folded(
                  say("appeal.title"),
                  form(
                    "appeal",
                    field(say("appeal.text"), { name: "text", rows: 3, required: true, maxlength: 2000 }),
                    say("appeal.send"),
                    send,
                  ),
                ),
        );
      }),
    )
  );
}

/** @param {Schema["PublicUser"][]} blocked */
export function blocksCard(blocked) {
  /** @param {Schema["PublicUser"]} user */
  const unblock = async (user) => {
    await api("delete", "/me/blocks/{username}", { username: user.username });
    blocked.splice(blocked.indexOf(user), 1);
  };
  return (
    blocked.length > 0 &&
    card(
      say("block.title"),
      h(
        "ul.lines",
        blocked.map((user) =>
          h(
            "li",
            { key: user.id },
            h("div", h("bdi", user.username)),
            button(say("block.undo"), () => unblock(user), "small"),
          ),
        ),
      ),
    )
  );
}
