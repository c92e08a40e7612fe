// Rendering dice, cups and bids.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

export const FACES = [1, 2, 3, 4, 5, 6];
const SPOTS = ["4", "26", "246", "0268", "02468", "023568"]; // On a grid of three by three.

/** @param {number} face */
function faceName(face) {
  return /** @type {1 | 2 | 3 | 4 | 5 | 6} */ (face);
}

/** "4 fives" @param {Bid} bid */
export function bidInWords({ quantity, face }) {
  return t(`bid.${faceName(face)}`, { count: quantity });
}

/** "fives" @param {number} face */
export function facesInWords(face) {
  return t(`faces.${faceName(face)}`);
}

/** Hidden from screen readers, so the caller must add a label. @param {number} face @param {Props} [props] */
export function die(face, props = {}) {
  const spots = [...(SPOTS[face - 1] ?? "")]
    .map(Number)
    .map((at) => `M${11 + (at % 3) * 9} ${10 + Math.floor(at / 3) * 9}h.01`);
  return h(
    "svg.die",
    { viewBox: "0 0 40 41", "aria-hidden": true, "data-face": face, ...props },
    h("rect.edge", { x: 0.5, y: 2, width: 39, height: 38.5, rx: 9 }),
    h("rect.top", { x: 0.5, y: 0.5, width: 39, height: 37, rx: 9 }),
    h("path.spots", { d: spots.join("") }),
  );
}

/** @param {number[]} dice @param {number[]} [counting] Faces to highlight. */
export function hand(dice, counting) {
  const counted = dice.filter((face) => counting?.includes(face)).length;
  const label = dice.join(", ") + (counting ? `. ${t("hand.counted", { count: counted })}` : "");
  return h(
    "span.hand",
    { role: "img", "aria-label": label },
    dice.map((face, at) =>
      die(face, { class: counting && (counting.includes(face) ? "counts" : "idle"), vars: { at } }),
    ),
  );
}

/** @param {Bid} bid */
export function bidChip(bid) {
  return h(
    "span.bid",
    { role: "img", "aria-label": bidInWords(bid) },
    h("b", bid.quantity),
    h("span.times", "×"),
    die(bid.face),
  );
}

/** How many dice a player has, of a full hand. @param {number} count @param {number} full */
export function diceCount(count, full) {
  return h(
    "span.dice-count",
    { role: "img", "aria-label": t("dice.count", { count }) },
    Array.from({ length: full }, (_, at) => h("i", { class: at >= count && "lost" })),
  );
}

/** @param {number} seat Selects the colour. */
export function cup(seat) {
  return h(
    "svg.cup",
    { viewBox: "0 0 56 52", "aria-hidden": true, class: `seat-${seat % 12}` },
    h("path.body", { d: "M15 2h26q4 0 4.6 4L52 46H4l6.4-40Q11 2 15 2z" }),
    h("path.band", { d: "M8.2 20h39.6l2 13H6.2z" }),
    h("path.weave", { d: "m8.5 30 4.5-7 5 7 5-7 5 7 5-7 5 7 5-7 4.5 7" }),
    h("path.shade", { d: "M37 2h4q4 0 4.6 4L52 46H41z" }),
    h("rect.rim", { x: 1, y: 43, width: 54, height: 7, rx: 3.5 }),
  );
}

/** Three dots, for a player who is to move. */
export function thinking() {
  return h("span.thinking", { "aria-hidden": true }, h("i"), h("i"), h("i"));
}

/** A lifted cup and its dice, for the top of a page. */
export function emblem() {
  return h(
    "div.emblem",
    { "aria-hidden": true },
    cup(0),
    [5, 1, 5].map((face) => die(face)),
  );
}
