// The standard rules, illustrated.

import { h } from "../lib/dom.js";
import { playBots } from "../lib/seating.js";
import { session } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { button } from "../ui/controls.js";
import { bidChip, cup, diceCount, hand } from "../ui/dice.js";
import { icon } from "../ui/icons.js";

const HANDS = [
  [1, 2, 3, 5, 5],
  [2, 4, 4, 5, 6],
  [2, 3, 3, 4, 6],
];

/** @param {number} quantity @param {number} face */
const bid = (quantity, face) => bidChip({ quantity, face });

/** @param {Child} from @param {...Child} to */
function raise(from, ...to) {
  return h(
    "p.example",
    from,
    icon("arrow"),
    h("span.visually-hidden", t("rules.then")),
    to.map((option, at) => [at > 0 && h("small", t("rules.or")), option]),
  );
}

/** @param {number[]} counting */
function openHands(counting, hands = HANDS) {
  return hands.map((held, seat) => h("p.example", cup(seat), hand(held, counting)));
}

/** @type {Opener} */
export function rules() {
  /** @returns {["goal" | "bid" | "aces" | "dudo" | "calza" | "palifico" | "time", Child][]} */
  const chapters = () => [
    [
      "goal",
      [h("p.example", cup(0), hand(HANDS[0] ?? [])), h("p.example", cup(1), diceCount(5, 5), cup(2), diceCount(5, 5))],
    ],
    ["bid", raise(bid(4, 4), bid(4, 5), bid(5, 2))],
    ["aces", [raise(bid(5, 4), bid(3, 1)), raise(bid(3, 1), bid(4, 1), bid(7, 2))]],
    [
      "dudo",
      [
        h("p.example", bid(5, 5), h("b.call-name", `${t("call.dudo")}!`)),
        openHands([1, 5]),
        h("p", t("rules.dudo.example")),
      ],
    ],
    [
      "calza",
      [
        h("p.example", bid(4, 4), cup(2), h("b.call-name.calza", `${t("call.calza")}!`)),
        openHands([1, 4], HANDS.with(2, [2, 3, 4, 6])), // Only a caller who has lost a die can win one back.
        h("p.example", cup(2), diceCount(4, 5), icon("arrow"), diceCount(5, 5)),
        h("p", t("rules.calza.example")),
      ],
    ],
    ["palifico", [h("p.example", cup(3), diceCount(1, 5)), raise(bid(2, 3), bid(3, 3), bid(4, 3))]],
    ["time", null],
  ];
  return () => ({
    title: t("rules.title"),
    body: [
      h("h1", t("rules.title")),
      chapters().map(([name, picture]) =>
        h(
          "section.chapter",
          h(
            "div.stack",
            h("h2", t(`rules.${name}`)),
            t(`rules.${name}.text`)
              .split("\n")
              .map((paragraph) => h("p", paragraph)),
          ),
          picture && h("div.tabletop", picture),
        ),
      ),
      h("p.muted", t("rules.options")),
      !session.banned && h("div.narrow.stack", button(t("welcome.play"), playBots, "primary")),
    ],
  });
}
