// What this browser remembers. Where it refuses to store, things last as long as the page.

const PREFIX = "perudo.";
/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export function recall(name, otherwise) {
  if (unsaved.has(name)) return /** @type {T} */ (unsaved.get(name)) ?? otherwise;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} name @param {unknown} value Null forgets it. */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/**
 * The last event, reveal and message that the player has seen; then what lib/fairness.js has witnessed, by round.
 * @typedef {{seq?: number, round?: number, chat?: number, entropy?: string, commitment?: string,
 *   redeals?: Record<number, string>, hands?: Record<number, string>}} Notes
 */
const MOST_GAMES = 600;

/** How far this player has looked in a game, and what its dice must be checked against. @param {string} id */
export function notesOn(id) {
  return allNotes()[id] ?? {};
}

/** @param {string} id @param {Notes} changes */
export function note(id, changes) {
  const { [id]: old, ...others } = allNotes();
  remember(
    "games",
    Object.fromEntries([...Object.entries(others).slice(1 - MOST_GAMES), [id, { ...old, ...changes }]]),
  );
}

function allNotes() {
  return recall("games", /** @type {Record<string, Notes>} */ ({}));
}
