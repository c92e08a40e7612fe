import { h } from "../lib/dom.js";
import { playBots } from "../lib/seating.js";
import { t } from "../lib/i18n.js";
import { site } from "../lib/site.js";
import { button, link } from "../ui/controls.js";
import { bidChip, emblem, hand } from "../ui/dice.js";
import { languageChoice } from "../ui/language.js";

/** @returns {() => View} */
export function welcome() {
  const steps = () =>
    /** @type {const} */ ([
      ["roll", hand([2, 5, 5])],
      ["bid", bidChip({ quantity: 4, face: 5 })],
      ["call", h("b.call-name", `${t("call.dudo")}!`)],
    ]);
  return () => ({
    title: "",
    body: [
      h(
        "div.hero.tabletop",
        emblem(),
        h("div.stack", h("h1", t("welcome.title")), h("p", t("welcome.text")), waysIn()),
      ),
      h(
        "ol.steps",
        steps().map(([step, picture]) =>
          h(
            "li.card",
            h("div.picture", { "aria-hidden": true }, picture),
            h("div", h("h2", t(`welcome.${step}`)), h("p.muted", t(`welcome.${step}.text`))),
          ),
        ),
      ),
      h("div.narrow.stack", link(t("rules.title"), "/rules", "quiet"), languageChoice()),
    ],
  });
}

function waysIn() {
  const signIn = (/** @type {string} */ variant) => link(t("signin.title"), "/signin", variant);
  if (site.registration === "invite") return [h("div.pair", signIn("gold")), h("small", t("site.by_invitation"))];
  if (site.registration === "no_guests")
    return h("div.pair", link(t("register.create"), "/keep", "gold"), signIn("ghost"));
  return [
    h("div.pair", button(t("welcome.play"), playBots, "gold"), link(t("welcome.friends"), "/new", "ghost")),
    h("small", t("welcome.free")),
  ];
}
