// Exporting the player's data, and deleting the account.

import { hasCode, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { navigate } from "../../lib/router.js";
import { clearSession, session } from "../../lib/session.js";
import { t } from "../../lib/i18n.js";
import { FormError, button, card, download, field, form } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialogs.js";
import { toast } from "../../ui/notices.js";

export function dataCard() {
  return card(
    t("data.title"),
    h(
      "div.pair",
      button(t("data.export"), async () =>
        download("perudo-export.json", await (await request("/me/export", {})).json()),
      ),
      button(t("data.delete"), askToDelete, "destructive"),
    ),
  );
}

function askToDelete() {
  const fields = () => [
    h("p", t("data.delete_what")),
    session.me?.kind !== "guest" &&
      field(
        t("account.password"),
        { name: "password", type: "password", autocomplete: "current-password" },
        t("data.no_password"),
      ),
  ];
  openDialog(t("data.delete"), (close) =>
    form(
      "delete",
      fields(),
      t("data.delete_confirm"),
      async (value) => {
        /** @type {Schema["Deletion"]} */
        const body = { password: value("password") };
        // `api` hides the status, which is needed here: 202 means that deletion awaits confirmation by email.
        const { status } = await request("/me/deletion", { method: "POST", body: JSON.stringify(body) }).catch(
          (error) => {
            throw hasCode(error, "invalid") ? new FormError(t("invalid.current_password")) : error;
          },
        );
        close();
        toast(t(status === 202 ? "data.mailed" : status === 200 ? "data.deleting" : "data.deleted"));
        if (status === 202) return;
        clearSession();
        await navigate("/");
      },
      "danger",
    ),
  );
}
