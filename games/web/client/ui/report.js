// Reporting and blocking a player.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { field, form, select } from "./controls.js";
import { confirm, openDialog } from "./dialogs.js";
import { toast } from "./notices.js";

const REASONS = /** @type {const} */ (["abuse", "cheating", "stalling", "spam", "other"]);

/** @param {string[]} names The players to choose from. @param {string} [game] @param {Schema["ChatFrame"]} [message] */
export function report(names, game, message) {
  const fields = () => [
    message && h("blockquote", message.text),
    select(
      t("report.who"),
      names.map((name) => [name, name]),
      names[0],
      undefined,
      { name: "username" },
    ),
    select(
      t("report.reason"),
      REASONS.map((reason) => [reason, t(`report.${reason}`)]),
      "abuse",
      undefined,
      { name: "reason" },
    ),
    field(t("report.text"), { name: "text", rows: 3, maxlength: 2000 }),
  ];
  openDialog(t("report.title"), (close) =>
    form("report", fields(), t("report.send"), async (value) => {
      const reason = REASONS.find((reason) => reason === value("reason")) ?? "other";
      await api("post", "/reports", {
        body: { username: value("username"), reason, text: value("text"), game, message: message?.number },
      });
      close();
      toast(t("report.sent"));
    }),
  );
}

/** @param {string} username */
export async function block(username) {
  if (!(await confirm(t("block.ask", { name: username }), h("p", t("block.what")), t("block.do")))) return false;
  await api("put", "/me/blocks/{username}", { username });
  toast(t("block.done", { name: username }));
  return true;
}
