// Lets a guest replace their generated name, such as guest123, with one that friends recognise.

import { api } from "../lib/api.js";
import { session, setAccount } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { USERNAME } from "../screens/register.js";
import { field, form } from "./controls.js";
import { openDialog } from "./dialogs.js";

export function isNameless() {
  return /^guest\d+$/.test(session.me?.username ?? "");
}

/** @param {() => unknown} done */
export function chooseName(done) {
  const name = () => field(t("account.name"), { ...USERNAME, autofocus: true }, t("account.name_hint"));
  openDialog(t("name.choose"), (close) =>
    form("name", name(), t("save"), async (value) => {
      setAccount(await api("patch", "/me", { body: { username: value("username") } }));
      close();
      done();
    }),
  );
}
