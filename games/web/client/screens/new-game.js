// A new game: a kind of table up front, and every option of the API folded away.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { createGame } from "../lib/seating.js";
import { DAY, HOUR, MINUTE, duration } from "../lib/time.js";
import { known, percent, say } from "../lib/words.js";
import { LEVELS } from "../table/waiting.js";
import { button, choice, field, folded, select, stepper, toggle } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { ruleName, ruleValue } from "../ui/rule-options.js";

const KINDS = /** @type {const} */ ({
  live: { picture: "bolt", turn: 2 * MINUTE, open: false },
  slow: { picture: "clock", turn: DAY, open: false },
  bots: { picture: "bot", turn: DAY, open: false },
  open: { picture: "globe", turn: DAY, open: true },
});
const TURNS = [
  30,
  MINUTE,
  2 * MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  HOUR,
  4 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
  3 * DAY,
  7 * DAY,
  30 * DAY,
];
const POLICIES = /** @type {const} */ (["stand_in", "lose_die", "forfeit"]);

/** @type {Loader} */
export async function newGame() {
  const options = await api("get", "/rules");
  const clock = { ...options.clock, turn_seconds: Number(KINDS.live.turn) };
  /** @type {Record<string, string | number | boolean>} */
  let rules = { ...options.presets.standard };
  const table = {
    kind: /** @type {keyof typeof KINDS} */ ("live"),
    level: /** @type {(typeof LEVELS)[number]} */ ("normal"),
    seats: 2,
    name: "",
    open: false,
    rated: false,
    reliability: 0,
    preset: "standard",
  };

  /** @param {keyof typeof KINDS} kind */
  const chooseKind = (kind) => {
    Object.assign(table, { kind, open: KINDS[kind].open, rated: KINDS[kind].open });
    clock.turn_seconds = KINDS[kind].turn;
  };
  const create = () => {
    const bots = table.kind === "bots" ? Array(table.seats - 1).fill(table.level) : [];
    return createGame({
      name: table.name,
      seats: table.seats,
      bots,
      visibility: table.open ? "public" : "private",
      rated: table.rated && !bots.length,
      min_reliability: table.open ? table.reliability : 0,
      rules,
      clock: { ...clock, bank_seconds: clock.turn_seconds >= HOUR ? clock.bank_seconds : 0 },
    });
  };
  const presetName = (/** @type {string} */ name, key = `preset.${name}`) => (known(key) ? say(key) : name);

  const tableOptions = () =>
    folded(
      say("new.table"),
      field(say("new.name"), {
        maxlength: 100,
        autocomplete: "off",
        onchange: ({ target }) => (table.name = target.value),
      }),
      toggle(say("new.public"), table.open, (open) => (table.open = open)),
      table.kind !== "bots" &&
        toggle(say("new.rated"), table.rated, (rated) => (table.rated = rated), { key: "rated" }),
      table.open &&
        select(
          say("new.reliability"),
          [0, 50, 80, 90, 95].map((least) => [least, least ? percent(least / 100) : say("value.anyone")]),
          table.reliability,
          (least) => (table.reliability = least),
        ),
    );
  const clockOptions = () =>
    folded(
      say("new.clock"),
      h(
        "div.columns",
        select(
          say("new.turn"),
          TURNS.map((seconds) => [seconds, duration(seconds)]),
          clock.turn_seconds,
          (seconds) => (clock.turn_seconds = seconds),
        ),
        select(
          say("new.on_timeout"),
          POLICIES.map((policy) => [policy, say(`timeout.${policy}`)]),
          clock.on_timeout,
          (policy) => (clock.on_timeout = policy),
        ),
        select(
          say("new.max_timeouts"),
          [1, 2, 3, 5, 10].map((count) => [count, String(count)]),
          clock.max_timeouts,
          (count) => (clock.max_timeouts = count),
        ),
        clock.turn_seconds >= HOUR &&
          select(
            say("new.bank"),
            [0, HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY].map((seconds) => [
              seconds,
              seconds ? duration(seconds) : say("none"),
            ]),
            clock.bank_seconds,
            (seconds) => (clock.bank_seconds = seconds),
          ),
      ),
      clock.turn_seconds >= HOUR &&
        toggle(say("new.vacation"), clock.vacation, (allowed) => (clock.vacation = allowed)),
    );
  const ruleOptions = () =>
    folded(
      say("nav.rules"),
      choice(
        say("new.preset"),
        Object.keys(options.presets).map((name) => [name, presetName(name)]),
        table.preset,
        (preset) => {
          table.preset = preset;
          rules = { ...options.presets[preset] };
        },
      ),
      h(
        "div.columns",
        options.options.map(({ name, meaning, values }) =>
          select(
            ruleName(name, meaning),
            values.map((value) => [value, ruleValue(value)]),
            rules[name],
            (value) => value === undefined || (rules[name] = value),
          ),
        ),
      ),
    );

  const kinds = /** @type {(keyof typeof KINDS)[]} */ (Object.keys(KINDS));
  return () => ({
    title: say("new.title"),
    body: [
      h("h1", say("new.title")),
      choice(
        say("new.kind"),
        kinds.map((kind) => [
          kind,
          [icon(KINDS[kind].picture), h("b", say(`kind.${kind}`)), h("small", say(`kind.${kind}.text`))],
        ]),
        table.kind,
        chooseKind,
        "tiles",
      ),
      h(
        "div.columns",
        h(
          "div.field",
          h("span", say("new.seats")),
          stepper(say("new.seats"), table.seats, options.seats, (seats) => (table.seats = seats)),
        ),
        table.kind === "bots" &&
          choice(
            say("new.level"),
            LEVELS.map((level) => [level, say(`level.${level}`)]),
            table.level,
            (level) => (table.level = level),
          ),
      ),
      h("div.stack", tableOptions(), clockOptions(), ruleOptions()),
      h("div.footer", button(say(table.kind === "bots" ? "new.start" : "new.create"), create, "primary")),
    ],
  });
}
