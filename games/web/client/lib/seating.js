// Creating, starting and joining games. Starting or joining sends this browser's entropy, after saving the commitment.

import { api, randomHex } from "./api.js";
import { navigate } from "./router.js";
import { ensurePlayer, signUp, startFirstSession } from "./session.js";
import { saveGameNotes, gameNotes } from "./storage.js";

/** @param {string} id @param {string} commitment */
function newEntropy(id, commitment) {
  const entropy = randomHex();
  saveGameNotes(id, { commitment: gameNotes(id).commitment ?? commitment });
  return {
    body: { entropy },
    /** @param {Game} game */
    saveIfAccepted(game) {
      if (game.fairness.entropy.includes(entropy)) saveGameNotes(id, { entropy });
      return game;
    },
  };
}

/** @param {Schema["NewGame"]} settings */
export async function createGame(settings) {
  await ensurePlayer();
  // A game filled with bots would start automatically, before this browser could send its entropy.
  const full = (settings.bots?.length ?? 0) + 1 === settings.seats;
  const game = await api("post", "/games", { body: { ...settings, auto_start: !full } });
  if (full) await startGame(game);
  await navigate(`/games/${game.id}`);
}

export function playBots() {
  return createGame({ seats: 3, bots: ["easy", "normal"] });
}

/** @param {Game} game */
export function startGame({ id, fairness }) {
  const { body, saveIfAccepted } = newEntropy(id, fairness.commitment);
  return api("post", "/games/{id}/start", { id, body }).then(saveIfAccepted);
}

/** @param {Game} game */
export async function joinGame({ id, fairness }) {
  await ensurePlayer();
  const { body, saveIfAccepted } = newEntropy(id, fairness.commitment);
  saveIfAccepted(await api("post", "/games/{id}/join", { id, body }));
  await navigate(`/games/${id}`);
}

/** @param {Schema["Invitation"]} invitation */
export async function acceptInvitation({ id, code, commitment }) {
  await ensurePlayer({ invitation: code, game: { id, commitment } });
  const { body, saveIfAccepted } = newEntropy(id, commitment);
  const joined = await api("post", "/invitations/{code}/accept", { code, body });
  if ("fairness" in joined) saveIfAccepted(joined);
  await navigate(`/games/${id}`, location.pathname.startsWith("/join/"));
}

/** @param {Schema["NewAccount"]} account It has the game's `invitation`. @param {{id: string, commitment: string}} game */
export async function signUpAndJoin(account, { id, commitment }) {
  const entropy = randomHex();
  await signUp({ ...account, entropy });
  saveGameNotes(id, { commitment, entropy });
}

/** Seat the invitee, by the code in their mailed link. @param {Schema["OpenedInvitation"]} invitation @param {string} code */
export async function claimInvitation({ id, commitment, held_for }, code) {
  const { body } = newEntropy(id, commitment);
  const { token, sign_in_mailed: mailed } = await api("post", "/invitations/{code}/claim", { code, body });
  const next = `/games/${id}`;
  if (!token) return navigate("/signin", true, { next, mailed, email: held_for?.email ?? undefined, seated: true });
  await startFirstSession(token);
  saveGameNotes(id, { commitment, ...body });
  await navigate(next, true);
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
  await navigate(`/games/${(await api("post", "/games/{id}/rematch", { id })).id}`);
}
