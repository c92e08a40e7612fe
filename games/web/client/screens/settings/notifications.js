import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { card, field, form, toggle } from "../../ui/controls.js";
import { pushSwitch } from "../../ui/push-switch.js";
import { change } from "./account.js";

const KINDS = /** @type {const} */ ([
  "turn",
  "nudge",
  "timed_out",
  "bid",
  "chat",
  "started",
  "out",
  "game_over",
  "invitation",
  "tournament",
  "club",
  "site",
]);
const WAYS = /** @type {const} */ (["inbox", "push", "mail"]);

/** @param {Schema["Account"]} me @param {Schema["Preferences"]} preferences */
export function notificationsCard(me, preferences) {
  /** @param {(typeof KINDS)[number]} kind @param {(typeof WAYS)[number]} way */
  const box = (kind, way) =>
    way in (preferences[kind] ?? {}) &&
    toggle(
      "",
      Reflect.get(preferences[kind] ?? {}, way),
      async (wanted) => {
        Object.assign(preferences, await api("patch", "/me/preferences", { body: { [kind]: { [way]: wanted } } }));
      },
      { "aria-label": `${t(`notify.${kind}`)}: ${t(`notify.${way}`)}` },
    );
  return card(
    t("notify.title"),
    pushSwitch(),
    h(
      "table.choices",
      h(
        "thead",
        h(
          "tr",
          h("th", { scope: "col" }, t("notify.when")),
          WAYS.map((way) => h("th", { scope: "col" }, t(`notify.${way}`))),
        ),
      ),
      h(
        "tbody",
        KINDS.map((kind) =>
          h(
            "tr",
            h("th", { scope: "row" }, t(`notify.${kind}`)),
            WAYS.map((way) => h("td", box(kind, way))),
          ),
        ),
      ),
    ),
    me.email_verified ? digestSwitch(me.digest_at) : h("p.muted", t("notify.no_address")),
  );
}

/** @param {string | null} at */
function digestSwitch(at) {
  const time = field(t("digest.at"), { name: "digest_at", type: "time", required: true, value: at });
  return [
    toggle([h("b", t("digest.title")), h("small", t("digest.what"))], Boolean(at), (wanted) =>
      change({ digest_at: wanted ? "08:00" : null }),
    ),
    at && form("digest", time, t("save"), (value) => change({ digest_at: value("digest_at") }), ""),
  ];
}
