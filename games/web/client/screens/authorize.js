// OAuth's consent page: another developer's app asks for access to the player's account.

import { Problem, api, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t, tNodes } from "../lib/i18n.js";
import { navigate } from "../lib/router.js";
import { session } from "../lib/session.js";
import { site } from "../lib/site.js";
import { button, link } from "../ui/controls.js";
import { cup } from "../ui/dice.js";

/** @type {Loader} */
export async function authorize() {
  const query = location.search.slice(1);
  const asked = await api("get", "/oauth/request", { query: { query } }).catch((error) => {
    if (error instanceof Problem && hasCode(error, "invalid")) return error;
    throw error;
  });
  return () => ({
    title: t("consent.title"),
    bare: true, // The site's links, its "Sign in" too, would lead away from the request.
    body: h(
      "div.page",
      h(
        "div.narrow.stack",
        h("p.brand", cup(0), h("bdi", site.name)),
        h("h1", t("consent.title")),
        asked instanceof Problem ? faulty(asked, query) : question(asked, query),
      ),
    ),
  });
}

/** The server's sentence is shown, since it is for the app's developer. @param {Problem} problem @param {string} query */
function faulty(problem, query) {
  const cause = query && h("small", problem.errors.query?.[0]);
  return h("div.card.stack", h("p", t("consent.faulty")), cause, link(t("nav.games"), "/"));
}

/** @param {Schema["ConsentRequest"]} asked @param {string} query */
function question({ app, scopes, destination, refusal_url }, query) {
  const { me } = session;
  const strong = (/** @type {string} */ text) => h("b", h("bdi", text));
  const onDevice = destination.endsWith(":") || ["127.0.0.1", "::1", "localhost"].includes(destination);
  const host = strong(destination.replace(/:$/, ""));
  const go = (/** @type {string} */ path) => navigate(path, false, { next: `/authorize?${query}` });
  const allow = async () => location.replace((await api("post", "/oauth/consent", { body: { query } })).url);
  const refuse = button(t("consent.refuse"), () => location.replace(refusal_url));
  const shown = new Set(scopes.flatMap((scope) => (["play", "organise"].includes(scope) ? ["read", scope] : scope)));
  return h(
    "div.card.stack",
    h("p", tNodes("consent.asks", { app: strong(app.name), owner: strong(app.owner?.username ?? "") })),
    h(
      "ul.lines",
      [...shown].map((scope) => h("li", t(`scope.${/** @type {(typeof scopes)[number]} */ (scope)}.what`))),
    ),
    h("p", tNodes("consent.destination", { host: onDevice ? tNodes("consent.on_device", { host }) : host })),
    h("p.muted", t("consent.limits")),
    me
      ? [
          h("p", tNodes("consent.account", { name: strong(me.username) })),
          h("div.pair", refuse, button(t("consent.allow"), allow, "primary")),
          button(t("consent.other_account"), () => go("/signin"), "quiet"),
        ]
      : [
          h("p", t("consent.signed_out")),
          h(
            "div.pair",
            refuse,
            button(t("signin.title"), () => go("/signin"), "primary"),
          ),
          button(t("register.create"), () => go("/keep"), "quiet"),
        ],
  );
}
