// Signing in, by password, or by a mailed link or code. The link's page leads here, with its token after the `#`.

import { api, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { isStranger, startSession, session } from "../lib/session.js";
import { readStored, writeStored } from "../lib/storage.js";
import { t } from "../lib/i18n.js";
import { AS_TYPED, FormError, button, field, collapsible, form } from "../ui/controls.js";
import { toast } from "../ui/notices.js";

const ADDRESS = { name: "email", type: "email", required: true, maxlength: 254, autocomplete: "email" };
const LINK_LIFE_MS = 30 * 60_000;

/** Where this visit to the screen leads, whether a sign-in mail has been sent, and whether an invitation led here. */
function purpose() {
  return /** @type {{next: string, mailed?: boolean, email?: string, seated?: boolean, joined?: boolean}} */ (
    history.state ?? { next: "/" }
  );
}

/** A mailed link opens in a new tab, so its destination is stored, for as long as the link works. */
function rememberDestination() {
  writeStored("return", { next: purpose().next, until: Date.now() + LINK_LIFE_MS });
}

/** @param {Schema["IssuedToken"]} issued */
async function finishSignIn({ token }, next = purpose().next) {
  await startSession(token);
  writeStored("return", null);
  await navigate(next, true);
}

/** @param {MessageKey} why @param {...Parameters<typeof hasCode>[1]} codes */
function asFormError(why, ...codes) {
  return (/** @type {unknown} */ error) => Promise.reject(hasCode(error, ...codes) ? new FormError(t(why)) : error);
}

/** @type {Loader} */
export async function signIn({ part }) {
  const token = part || location.hash.slice(1);
  const { next, until } = readStored("return", { next: "/", until: 0 });
  const redeem = () =>
    api("post", "/tokens/by-link", { body: { token } }).then(
      (issued) => finishSignIn(issued, Date.now() < until ? next : "/"),
      asFormError("signin.dead_link", "invalid", "unauthenticated"),
    );
  const { revoked } = session;
  session.revoked = false;
  // The server's page for the link has already shown the account and been confirmed. From anywhere else, ask first.
  const agreed = token && !session.me && document.referrer === `${location.origin}/signin/${token}`;
  history.replaceState(history.state, "", "/signin");
  if (purpose().mailed) rememberDestination();
  if (agreed) await redeem().catch(() => {}); // On failure, the form below retries and shows the error.
  return () => ({
    title: t("signin.title"),
    body: h(
      "div.narrow.stack",
      h("h1", t("signin.title")),
      purpose().seated && h("p.offer", t("join.seated")),
      purpose().joined && h("p.offer", t("signin.joined")),
      revoked && h("p.offer", t("signin.revoked")),
      session.me &&
        h("p.offer", t(session.me.kind === "guest" ? "signin.guest" : "signin.already", { name: session.me.username })),
      token && h("div.card", form("link", h("p", t("signin.by_link")), t("signin.here"), redeem)),
      purpose().mailed && h("div.card", { key: "code" }, byCode()),
      !token && h("div.card", byPassword()),
      collapsible(t("signin.mail_link"), byMail("/tokens/links", "signin.mail_link_hint")),
      !token && [
        collapsible(t("signin.forgotten"), byMail("/password/forgotten", "signin.forgotten_hint")),
        !isStranger() &&
          button(
            t(session.me?.kind === "guest" ? "register.title" : "register.create"),
            () => navigate("/keep", false, { next: purpose().next }),
            "quiet",
          ),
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

function byCode() {
  const fields = [
    field(t("account.email"), { ...ADDRESS, value: purpose().email }),
    field(t("signin.code"), {
      name: "code",
      required: true,
      maxlength: 40,
      autocomplete: "one-time-code",
      ...AS_TYPED,
    }),
  ];
  return form(`code ${purpose().email}`, [h("p", t("signin.code_hint")), fields], t("signin.by_code"), (value) =>
    api("post", "/tokens/by-code", { body: { email: value("email"), code: value("code") } }).then(finishSignIn),
  );
}

/** @param {"/tokens/links" | "/password/forgotten"} path @param {MessageKey} hint */
function byMail(path, hint) {
  return form(
    path,
    field(t("account.email"), ADDRESS, t(hint)),
    t("signin.send"),
    async (value) => {
      const email = value("email");
      await api("post", path, { body: { email } });
      toast(t("signin.sent"));
      if (path !== "/tokens/links") return;
      rememberDestination();
      history.replaceState({ ...purpose(), mailed: true, email }, "");
    },
    "",
  );
}
