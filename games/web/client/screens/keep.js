// Making a full account: from a guest's, with all its games, or afresh.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { session, setAccount, signUp } from "../lib/session.js";
import { say } from "../lib/words.js";
import { AS_TYPED, field, form } from "../ui/controls.js";
import { toast } from "../ui/notices.js";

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
export async function keep() {
  const { me } = session;
  if (me && me.kind !== "guest") await go("/settings", true);
  const title = say(me ? "keep.title" : "keep.create");
  const fields = () => [
    field(say("account.name"), { ...USERNAME, value: me?.username }, say("account.name_hint")),
    field(say("account.password"), NEW_PASSWORD, say("account.password_hint")),
    field(say("keep.email"), EMAIL, say("keep.email_hint")),
  ];
  /** @param {(name: string) => string} value */
  const submit = async (value) => {
    const body = { username: value("username"), password: value("password"), email: value("email") || null };
    if (me) setAccount(await api("post", "/me/registration", { body }));
    else await signUp(body);
    toast(say(body.email ? "keep.done_mail" : "keep.done"));
    await go("/", true);
  };
  return () => ({
    title,
    body: h(
      "div.narrow.stack",
      h("h1", title),
      h("p.muted", say("keep.why")),
      h("div.card", form("keep", fields(), title, submit)),
    ),
  });
}
