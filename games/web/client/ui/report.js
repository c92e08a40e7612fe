// Reporting and blocking a player.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { say } from "../lib/words.js";
import { field, form, select } from "./controls.js";
import { confirm, sheet } from "./dialogs.js";
import { toast } from "./notices.js";

const REASONS = /** @type {const} */ (["abuse", "cheating", "stalling", "spam", "other"]);

/** @param {string[]} names Those who may be meant. @param {string} [game] @param {Schema["ChatFrame"]} [message] */
export function report(names, game, message) {
  const fields = () => [
    message && h("blockquote", message.text),
    select(
      say("report.who"),
      names.map((name) => [name, name]),
      names[0],
      undefined,
      { name: "username" },
    ),
    select(
      say("report.reason"),
      REASONS.map((reason) => [reason, say(`report.${reason}`)]),
      "abuse",
      undefined,
      { name: "reason" },
    ),
    field(say("report.text"), { name: "text", rows: 3, maxlength: 2000 }),
  ];
  sheet(say("report.title"), (close) =>
    form("report", fields(), say("report.send"), async (value) => {
      const reason = REASONS.find((reason) => reason === value("reason")) ?? "other";
      await api("post", "/reports", {
        body: { username: value("username"), reason, text: value("text"), game, message: message?.number },
      });
      close();
      toast(say("report.sent"));
    }),
  );
}

/** @param {string} username */
export async function block(username) {
  if (!(await confirm(say("block.ask", { name: username }), h("p", say("block.what")), say("block.do")))) return false;
  await api("put", "/me/blocks/{username}", { username });
  toast(say("block.done", { name: username }));
  return true;
}
