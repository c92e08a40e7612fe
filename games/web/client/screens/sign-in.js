// Signing in, by password or by a mailed link. The link's page leads here, with its token after the `#`.

import { api, refused } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { begin, session } from "../lib/session.js";
import { recall, remember } from "../lib/storage.js";
import { say } from "../lib/words.js";
import { AS_TYPED, Refusal, field, folded, form, link } from "../ui/controls.js";
import { toast } from "../ui/notices.js";

/** @param {Schema["IssuedToken"]} issued */
async function enter({ token }) {
  await begin(token);
  const path = recall("return", "/");
  remember("return", null);
  await go(path, true);
}

/** @param {Word} why @param {...Parameters<typeof refused>[1]} codes */
function refuse(why, ...codes) {
  return (/** @type {unknown} */ error) => Promise.reject(refused(error, ...codes) ? new Refusal(say(why)) : error);
}

/** @type {Loader} */
export async function signIn({ part }) {
  const token = part || location.hash.slice(1);
  const redeem = () =>
    api("post", "/tokens/by-link", { body: { token } }).then(
      enter,
      refuse("signin.dead_link", "invalid", "unauthenticated"),
    );
  const { revoked } = session;
  session.revoked = false;
  // The link's own page has named the account and had its tap. A link from anywhere else must still be agreed to.
  const agreed = token && !session.me && document.referrer === `${location.origin}/signin/${token}`;
  history.replaceState(null, "", "/signin");
  if (agreed) await redeem().catch(() => {}); // The form below tries again, and says why not.
  return () => ({
    title: say("signin.title"),
    body: h(
      "div.narrow.stack",
      h("h1", say("signin.title")),
      revoked && h("p.offer", say("signin.revoked")),
      session.me &&
        h(
          "p.offer",
          say(session.me.kind === "guest" ? "signin.guest" : "signin.already", { name: session.me.username }),
        ),
      token && h("div.card", form("link", h("p", say("signin.by_link")), say("signin.here"), redeem)),
      !token && h("div.card", byPassword()),
      folded(say("signin.mail_link"), byMail("/tokens/links", "signin.mail_link_hint")),
      !token && [
        folded(say("signin.forgotten"), byMail("/password/forgotten", "signin.forgotten_hint")),
        link(say(session.me?.kind === "guest" ? "keep.title" : "keep.create"), "/keep", "quiet"),
      ],
    ),
  });
}

function byPassword() {
  const fields = [
    field(say("signin.name"), {
      name: "username",
      required: true,
      maxlength: 254,
      autocomplete: "username",
      ...AS_TYPED,
    }),
    field(say("account.password"), {
      name: "password",
      type: "password",
      required: true,
      maxlength: 1024,
      autocomplete: "current-password",
    }),
  ];
  return form("password", fields, say("signin.title"), (value) =>
    api("post", "/tokens", { body: { username: value("username"), password: value("password") } }).then(
      enter,
      refuse("signin.wrong", "unauthenticated", "invalid"),
    ),
  );
}

/** @param {"/tokens/links" | "/password/forgotten"} path @param {Word} hint */
function byMail(path, hint) {
  const address = field(
    say("account.email"),
    { name: "email", type: "email", required: true, maxlength: 254, autocomplete: "email" },
    say(hint),
  );
  return form(
    path,
    address,
    say("signin.send"),
    async (value) => {
      await api("post", path, { body: { email: value("email") } });
      toast(say("signin.sent"));
    },
    "",
  );
}
