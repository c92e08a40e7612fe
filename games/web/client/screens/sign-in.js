// Signing in, by password or by a mailed link. The link's page leads here, with its token after the `#`.

import { api, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { startSession, session } from "../lib/session.js";
import { readStored, writeStored } from "../lib/storage.js";
import { t } from "../lib/i18n.js";
import { AS_TYPED, FormError, field, collapsible, form, link } from "../ui/controls.js";
import { toast } from "../ui/notices.js";

/** @param {Schema["IssuedToken"]} issued */
async function finishSignIn({ token }) {
  await startSession(token);
  const path = readStored("return", "/");
  writeStored("return", null);
  await navigate(path, true);
}

/** @param {MessageKey} why @param {...Parameters<typeof hasCode>[1]} codes */
function asFormError(why, ...codes) {
  return (/** @type {unknown} */ error) => Promise.reject(hasCode(error, ...codes) ? new FormError(t(why)) : error);
}

/** @type {Loader} */
export async function signIn({ part }) {
  const token = part || location.hash.slice(1);
  const redeem = () =>
    api("post", "/tokens/by-link", { body: { token } }).then(
      finishSignIn,
      asFormError("signin.dead_link", "invalid", "unauthenticated"),
    );
  const { revoked } = session;
  session.revoked = false;
  // The server's page for the link has already shown the account and been confirmed. From anywhere else, ask first.
  const agreed = token && !session.me && document.referrer === `${location.origin}/signin/${token}`;
  history.replaceState(null, "", "/signin");
  if (agreed) await redeem().catch(() => {}); // On failure, the form below retries and shows the error.
  return () => ({
    title: t("signin.title"),
    body: h(
      "div.narrow.stack",
      h("h1", t("signin.title")),
      revoked && h("p.offer", t("signin.revoked")),
      session.me &&
        h("p.offer", t(session.me.kind === "guest" ? "signin.guest" : "signin.already", { name: session.me.username })),
      token && h("div.card", form("link", h("p", t("signin.by_link")), t("signin.here"), redeem)),
      !token && h("div.card", byPassword()),
      collapsible(t("signin.mail_link"), byMail("/tokens/links", "signin.mail_link_hint")),
      !token && [
        collapsible(t("signin.forgotten"), byMail("/password/forgotten", "signin.forgotten_hint")),
        link(t(session.me?.kind === "guest" ? "register.title" : "register.create"), "/keep", "quiet"),
      ],
    ),
  });
}

function byPassword() {
  const fields = [
    field(t("signin.name"), {
      name: "username",
      required: true,
      maxlength: 254,
      autocomplete: "username",
      ...AS_TYPED,
    }),
    field(t("account.password"), {
      name: "password",
      type: "password",
      required: true,
      maxlength: 1024,
      autocomplete: "current-password",
    }),
  ];
  return form("password", fields, t("signin.title"), (value) =>
    api("post", "/tokens", { body: { username: value("username"), password: value("password") } }).then(
      finishSignIn,
      asFormError("signin.wrong", "unauthenticated", "invalid"),
    ),
  );
}

/** @param {"/tokens/links" | "/password/forgotten"} path @param {MessageKey} hint */
function byMail(path, hint) {
  const address = field(
    t("account.email"),
    { name: "email", type: "email", required: true, maxlength: 254, autocomplete: "email" },
    t(hint),
  );
  return form(
    path,
    address,
    t("signin.send"),
    async (value) => {
      await api("post", path, { body: { email: value("email") } });
      toast(t("signin.sent"));
    },
    "",
  );
}
