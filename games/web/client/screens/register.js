// Registration, at /keep: upgrades a guest account with all its games, or creates a new account.
// An administrator's invitation, at /invite/CODE, is the same form. A guest who opens one keeps their account.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { signUpAndJoin } from "../lib/seating.js";
import { isStranger, session, setAccount, signUp } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { site } from "../lib/site.js";
import { AS_TYPED, field, form } from "../ui/controls.js";
import { toast } from "../ui/notices.js";
import { termsNote } from "../ui/site.js";
import { membersOnly, message } from "./failure.js";

export const USERNAME = {
  name: "username",
  required: true,
  minlength: 2,
  maxlength: 30,
  autocomplete: "username",
  ...AS_TYPED,
};
export const NEW_PASSWORD = {
  name: "password",
  type: "password",
  required: true,
  minlength: 8,
  maxlength: 1024,
  autocomplete: "new-password",
};
export const EMAIL = { name: "email", type: "email", maxlength: 254, autocomplete: "email" };

/** @type {Loader} */
export async function register({ part: code }) {
  const { me } = session;
  if (me && me.kind !== "guest" && code)
    return () => message(t("site.have_account"), t("site.have_account.text", { name: me.username }));
  const invited = code ? await api("get", "/site/invitations/{code}", { code }) : null;
  const invitation = code || (history.state?.invitation ?? undefined);
  if (isStranger() && !invitation) return membersOnly;
  if (me && me.kind !== "guest") await navigate("/settings", true);
  const title = t(me ? "register.title" : "register.create");
  const why = me ? `${t("register.why")} ${t("register.games_stay")}` : t("register.why");
  const fields = () => [
    field(t("account.name"), { ...USERNAME, value: me?.username }, t("account.name_hint")),
    field(t("account.password"), NEW_PASSWORD, t("account.password_hint")),
    field(
      t(invited?.email ? "account.email" : "register.email"),
      { ...EMAIL, value: invited?.email, readonly: Boolean(invited?.email) },
      t("register.email_hint"),
    ),
  ];
  /** @param {(name: string) => string} value */
  const submit = async (value) => {
    const body = { username: value("username"), password: value("password"), email: value("email") || null };
    if (me) setAccount(await api("post", "/me/registration", { body }));
    else if (history.state?.game) await signUpAndJoin({ ...body, invitation }, history.state.game);
    else await signUp({ ...body, invitation });
    toast(t(body.email && !session.me?.email_verified ? "register.done_mail" : "register.done"));
    await navigate(history.state?.next ?? "/", true);
  };
  return () => ({
    title,
    body: h(
      "div.narrow.stack",
      h("h1", title),
      h("p.muted", invitation ? t("site.invited", { site: site.name }) : why),
      termsNote(),
      h("div.card", form("keep", fields(), title, submit)),
    ),
  });
}
