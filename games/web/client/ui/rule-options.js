// A game's rules and clock, in words.

import { h } from "../lib/dom.js";
import { duration } from "../lib/time.js";
import { known, say } from "../lib/words.js";

/** @param {string} name @param {string} [otherwise] */
export function ruleName(name, otherwise = name) {
  const key = `rule.${name}`;
  return known(key) ? say(key) : otherwise;
}

/** @param {string | number | boolean} value */
export function ruleValue(value) {
  const key = `value.${value}`;
  return known(key) ? say(key) : String(value);
}

/** @param {[string, Child][]} rows */
export function facts(rows) {
  return h(
    "dl.facts",
    rows.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** @param {Game | Schema["Invitation"]} game */
export function gameFacts({ rules, clock, rated }) {
  const moot = (/** @type {string} */ name) =>
    (rules.palifico === "off" && /palifico_|_palifico/.test(name)) ||
    (rules.calza_by === "off" && /^calza_(in|heads)/.test(name)) ||
    (!rules.aces_wild && name === "open_with_aces");
  return facts([
    [say("new.turn"), duration(clock.turn_seconds)],
    [say("new.bank"), clock.bank_seconds ? duration(clock.bank_seconds) : say("none")],
    [say("new.on_timeout"), say(`timeout.${clock.on_timeout}`)],
    [say("new.max_timeouts"), clock.max_timeouts],
    [say("new.rated"), ruleValue(rated)],
    ...Object.entries(rules)
      .filter(([name]) => !moot(name))
      .map(([name, value]) => /** @type {[string, string]} */ ([ruleName(name), ruleValue(value)])),
  ]);
}
