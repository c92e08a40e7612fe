// The ways to sit down at a table. Each adds this browser's own randomness to the dice, after seeing the commitment.

import { api, randomHex } from "./api.js";
import { go } from "./router.js";
import { ensurePlayer } from "./session.js";
import { note, notesOn } from "./storage.js";

/** @param {string} id @param {string} commitment */
function contribution(id, commitment) {
  const entropy = randomHex();
  note(id, { commitment: notesOn(id).commitment ?? commitment });
  return {
    body: { entropy },
    /** @param {Game} game */
    settle(game) {
      if (game.fairness.entropy.includes(entropy)) note(id, { entropy });
      return game;
    },
  };
}

/** @param {Schema["NewGame"]} settings */
export async function createGame(settings) {
  await ensurePlayer();
  // A table of bots would start at once, before we could add to its dice.
  const full = (settings.bots?.length ?? 0) + 1 === settings.seats;
  const game = await api("post", "/games", { body: { ...settings, auto_start: !full } });
  if (full) await startGame(game);
  await go(`/games/${game.id}`);
}

export function playBots() {
  return createGame({ seats: 3, bots: ["easy", "normal"] });
}

/** @param {Game} game */
export function startGame({ id, fairness }) {
  const { body, settle } = contribution(id, fairness.commitment);
  return api("post", "/games/{id}/start", { id, body }).then(settle);
}

/** @param {Game} game */
export async function joinGame({ id, fairness }) {
  await ensurePlayer();
  const { body, settle } = contribution(id, fairness.commitment);
  settle(await api("post", "/games/{id}/join", { id, body }));
  await go(`/games/${id}`);
}

/** @param {Schema["Invitation"]} invitation */
export async function acceptInvitation({ id, code, commitment }) {
  await ensurePlayer();
  const { body, settle } = contribution(id, commitment);
  settle(await api("post", "/invitations/{code}/accept", { code, body }));
  await go(`/games/${id}`, location.pathname.startsWith("/join/"));
}

/** @param {Game} game */
export async function rematch(game) {
  const { id, name, visibility, rules, clock, players } = game;
  const bots = players.flatMap((player) => player.bot ?? []);
  if (bots.length + 1 === players.length)
    return createGame({ name, visibility, rules, clock, bots, seats: players.length });
  const invitations = game.rematch ? await api("get", "/me/invitations") : null;
  const held = invitations?.results.find((invitation) => invitation.id === game.rematch);
  if (held) return acceptInvitation(held);
  await go(`/games/${(await api("post", "/games/{id}/rematch", { id })).id}`);
}
