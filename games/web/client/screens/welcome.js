import { h } from "../lib/dom.js";
import { playBots } from "../lib/seating.js";
import { say } from "../lib/words.js";
import { button, link } from "../ui/controls.js";
import { bidChip, emblem, hand } from "../ui/dice.js";
import { languageChoice } from "./settings/device.js";

/** @returns {() => View} */
export function welcome() {
  const steps = () =>
    /** @type {const} */ ([
      ["roll", hand([2, 5, 5])],
      ["bid", bidChip({ quantity: 4, face: 5 })],
      ["call", h("b.shout", `${say("call.dudo")}!`)],
    ]);
  return () => ({
    title: "",
    body: [
      h(
        "div.hero.felt",
        emblem(),
        h(
          "div.stack",
          h("h1", say("welcome.title")),
          h("p", say("welcome.text")),
          h("div.pair", button(say("welcome.play"), playBots, "gold"), link(say("welcome.friends"), "/new", "ghost")),
          h("small", say("welcome.free")),
        ),
      ),
      h(
        "ol.steps",
        steps().map(([step, picture]) =>
          h(
            "li.card",
            h("div.picture", { "aria-hidden": true }, picture),
            h("div", h("h2", say(`welcome.${step}`)), h("p.muted", say(`welcome.${step}.text`))),
          ),
        ),
      ),
      h("div.narrow.stack", link(say("rules.title"), "/rules", "quiet"), languageChoice()),
    ],
  });
}
