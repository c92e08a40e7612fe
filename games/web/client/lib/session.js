// Who is signed in on this browser. The token is in a cookie that scripts cannot read.

import { api, authHooks } from "./api.js";
import { redraw } from "./dom.js";
import { readStored, storedAccount, writeStored } from "./storage.js";
import { site } from "./site.js";
import { language } from "./i18n.js";

export const session = {
  me: storedAccount(),
  banned: false,
  /** The server has revoked the token, and the sign-in screen has not yet shown that. */
  revoked: false,
  /** Fires `change` when the signed-in user changes, and `closed` when the server ends, bans or restores it. */
  events: new EventTarget(),
};

authHooks.onRejected = (code) => {
  if (code === "banned" && session.banned) return;
  if (code === "banned") session.banned = true;
  else clearSession();
  session.revoked = code !== "banned";
  session.events.dispatchEvent(new Event("closed"));
};

addEventListener("storage", () => storedAccount()?.id === session.me?.id || location.reload());

/** @param {Schema["Account"]} account */
export function setAccount(account) {
  writeStored("me", (session.me = account));
  redraw();
}

/** Ask the server who is signed in. The cookie may outlive local storage, or the other way round. */
export async function refreshAccount() {
  const before = session.me?.id;
  const { account, banned } = await readSession();
  if (before !== session.me?.id) return; // Someone has signed in or out meanwhile.
  if (!account) return before ? authHooks.onRejected("unauthenticated") : undefined;
  if (before && before !== account.id) clearSession();
  const [lifted, imposed] = [session.banned && !banned, banned && !session.banned];
  session.banned = banned;
  setAccount(account);
  if (lifted || imposed) session.events.dispatchEvent(new Event("closed"));
  if (lifted || before !== account.id) session.events.dispatchEvent(new Event("change"));
}

/** A token stays in local storage only until the cookie is seen to work. */
async function readSession() {
  const token = readStored("token", "");
  const byToken = token ? await api("put", "/tokens/cookie") : null;
  const byCookie = await api("get", "/tokens/session");
  if (!byToken) return byCookie;
  if (byToken.account?.id === byCookie.account?.id && token === readStored("token", "")) writeStored("token", null);
  return byToken;
}

/** @param {string} token */
export async function startSession(token) {
  clearSession();
  writeStored("token", token);
  await refreshAccount();
}

/** Sign in to an account that has just been made, and give it this device's time zone. @param {string} token */
export async function startFirstSession(token) {
  await startSession(token);
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // Not awaited, so it does not delay the game. If it fails, the settings screen offers this time zone again.
  api("patch", "/me", { body: { timezone } }).then(setAccount, () => {});
}

/** @param {Schema["NewAccount"]} body */
export async function signUp(body) {
  await startFirstSession((await api("post", "/accounts", { body: { ...body, language } })).token);
}

/**
 * Create a guest account if nobody is signed in. It checks first, since a new guest would replace the cookie.
 * A site that has no guests opens its sign-up form instead, and then this never returns.
 * @param {{invitation: string, game?: {id: string, commitment: string}}} [accepting] The code of an invitation, and its game.
 */
export async function ensurePlayer(accepting) {
  if (!session.me) await refreshAccount();
  if (session.me) return;
  if (site.registration === "open") return signUp({ kind: "guest" });
  session.events.dispatchEvent(new CustomEvent("account_needed", { detail: accepting }));
  await new Promise(() => {});
}

/** Whether the site is by invitation, and nobody is signed in. */
export function isStranger() {
  return site.registration === "invite" && !session.me;
}

export async function signOut() {
  await api("delete", "/tokens/current");
  clearSession();
}

export function clearSession() {
  for (const name of ["token", "me", "games", "moves", "push"]) writeStored(name, null);
  Object.assign(session, { me: null, banned: false, revoked: false });
  session.events.dispatchEvent(new Event("change"));
}
