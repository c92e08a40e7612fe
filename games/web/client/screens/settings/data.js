// Taking one's data away, and deleting the account.

import { refused, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { go } from "../../lib/router.js";
import { forget, session } from "../../lib/session.js";
import { say } from "../../lib/words.js";
import { Refusal, button, card, download, field, form } from "../../ui/controls.js";
import { sheet } from "../../ui/dialogs.js";
import { toast } from "../../ui/notices.js";

export function dataCard() {
  return card(
    say("data.title"),
    h(
      "div.pair",
      button(say("data.export"), async () =>
        download("perudo-export.json", await (await request("/me/export", {})).json()),
      ),
      button(say("data.delete"), askToDelete, "grave"),
    ),
  );
}

function askToDelete() {
  const fields = () => [
    h("p", say("data.delete_what")),
    session.me?.kind !== "guest" &&
      field(
        say("account.password"),
        { name: "password", type: "password", autocomplete: "current-password" },
        say("data.no_password"),
      ),
  ];
  sheet(say("data.delete"), (close) =>
    form(
      "delete",
      fields(),
      say("data.delete_confirm"),
      async (value) => {
        /** @type {Schema["Deletion"]} */
        const body = { password: value("password") };
        // Only the status tells an account that is gone from one that waits for a mailed link.
        const { status } = await request("/me/deletion", { method: "POST", body: JSON.stringify(body) }).catch(
          (error) => {
            throw refused(error, "invalid") ? new Refusal(say("invalid.current_password")) : error;
          },
        );
        close();
        toast(say(status === 202 ? "data.mailed" : "data.deleted"));
        if (status === 202) return;
        forget();
        await go("/");
      },
      "danger",
    ),
  );
}
