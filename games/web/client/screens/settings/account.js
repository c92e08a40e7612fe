// The name, the address and the password, and where the account is signed in.

import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { go, reopen } from "../../lib/router.js";
import { session, setAccount, signOut } from "../../lib/session.js";
import { day } from "../../lib/time.js";
import { say } from "../../lib/words.js";
import { button, card, field, folded, form, link } from "../../ui/controls.js";
import { confirm } from "../../ui/dialogs.js";
import { toast } from "../../ui/notices.js";
import { EMAIL, NEW_PASSWORD, USERNAME } from "../keep.js";

/** @param {Schema["ProfileChanges"]} body */
export async function change(body) {
  setAccount(await api("patch", "/me", { body }));
  toast(say("saved"));
}

/** @param {Schema["Account"]} me */
export function accountCard(me) {
  const guest = me.kind === "guest";
  const fields = [
    field(say("account.name"), { ...USERNAME, value: me.username }),
    !guest && field(say("account.email"), { ...EMAIL, value: me.email }),
  ];
  const resend = () => api("post", "/email/verifications").then(() => toast(say("account.resent")));
  return card(
    say("account.title"),
    guest && h("div.offer", h("p", say("keep.reminder")), link(say("keep.title"), "/keep", "small")),
    form(
      "account",
      fields,
      say("save"),
      (value) => change({ username: value("username"), email: guest ? undefined : value("email") || null }),
      "",
    ),
    me.email &&
      (!me.email_verified || me.email_bounce) &&
      h(
        "div.offer",
        h("p", say(me.email_bounce ? "account.bounced" : "account.unverified")),
        button(say("account.resend"), resend, "small"),
      ),
    !guest &&
      folded(
        say("account.change_password"),
        passwordForm(),
        me.email_verified &&
          button(
            say("account.mail_reset"),
            () =>
              api("post", "/password/forgotten", { body: { email: me.email ?? "" } }).then(() =>
                toast(say("account.resent")),
              ),
            "quiet",
          ),
      ),
  );
}

function passwordForm() {
  const fields = [
    field(say("account.current_password"), {
      name: "current_password",
      type: "password",
      required: true,
      autocomplete: "current-password",
    }),
    field(say("account.new_password"), NEW_PASSWORD, say("account.password_hint")),
  ];
  return form(
    "password",
    fields,
    say("account.change_password"),
    async (value) => {
      await api("post", "/me/password", {
        body: { current_password: value("current_password"), password: value("password") },
      });
      toast(say("account.password_changed"));
      await reopen();
    },
    "",
  );
}

/** @param {Schema["Device"][]} devices */
export function devicesCard(devices) {
  /** @param {Schema["Device"]} device */
  const revoke = async (device) => {
    await api("delete", "/me/devices/{id}", { id: device.id });
    devices.splice(devices.indexOf(device), 1);
  };
  return card(
    say("devices.title"),
    h(
      "ul.lines",
      devices.map((device) =>
        h(
          "li",
          { key: device.id },
          h(
            "div",
            h("b", deviceName(device.name)),
            h("small", device.current ? say("devices.this") : say("devices.used", { day: day(device.used_at) })),
          ),
          !device.current && button(say("account.sign_out"), () => revoke(device), "small"),
        ),
      ),
    ),
  );
}

/** Each browser's User-Agent names those after it in this list too. @param {string} agent */
function deviceName(agent) {
  const browser = Object.entries({
    Edg: "Edge",
    OPR: "Opera",
    YaBrowser: "Yandex",
    Firefox: "Firefox",
    FxiOS: "Firefox",
    CriOS: "Chrome",
    Chrome: "Chrome",
    Safari: "Safari",
  }).find(([mark]) => agent.includes(mark))?.[1];
  const system = ["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"].find((name) => agent.includes(name));
  return browser ? [browser, system].filter(Boolean).join(", ") : agent.slice(0, 60) || say("devices.unknown");
}

export function signOutButton() {
  return button(say("account.sign_out"), async () => {
    if (
      session.me?.kind === "guest" &&
      !(await confirm(say("account.sign_out_ask"), h("p", say("account.guest_lost")), say("account.sign_out")))
    )
      return;
    await signOut();
    await go("/");
  });
}
