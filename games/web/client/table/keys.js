// Keys for a move. Each presses a control that is on show, so it can do nothing that a tap cannot.

import { find } from "../lib/dom.js";

/** Letters go by the key's place, so that they work in any alphabet. @type {Record<string, string>} */
const CALLS = { KeyD: ".calls .dudo", KeyJ: ".calls .calza" };
/** @type {Record<string, string>} */
const STEPS = { "+": "plus", "=": "plus", "-": "minus" };

/** @param {KeyboardEvent} event */
export function shortcut(event) {
  const { key, code, target, currentTarget: dock } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(dock instanceof HTMLElement)) return;
  const press = (/** @type {string} */ selector) => {
    event.preventDefault();
    find(selector)?.click();
  };
  const choose = (/** @type {string} */ selector) => {
    press(selector);
    find(".place-bid")?.focus(); // Which reads the bid out, and lets Enter make it.
  };
  if (key === "Enter" && event.repeat) event.preventDefault();
  else if (/^[1-6]$/.test(key)) choose(`.faces label:nth-child(${key}) input`);
  else if (STEPS[key]) choose(`.picker [data-key=${STEPS[key]}]`);
  else if (CALLS[code]) press(CALLS[code]);
  // An Enter too many after a reveal only shows the bid that the next one would make.
  else if (key === "Enter" && target === dock) choose(".go-on");
}
