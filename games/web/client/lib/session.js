// Who is signed in on this browser.

import { api, authHooks } from "./api.js";
import { redraw } from "./dom.js";
import { readStored, writeStored } from "./storage.js";
import { language } from "./i18n.js";

export const session = {
  me: readStored("token", "") ? readStored("me", /** @type {Schema["Account"] | null} */ (null)) : null,
  banned: false,
  /** The server has revoked the token, and the sign-in screen has not yet shown that. */
  revoked: false,
  /** Fires `change` when the signed-in user changes, and `closed` when the server rejects the token. */
  events: new EventTarget(),
};

authHooks.onRejected = (code) => {
  if (code === "banned" && session.banned) return;
  if (code === "banned") session.banned = true;
  else clearSession();
  session.revoked = code !== "banned";
  session.events.dispatchEvent(new Event("closed"));
};

addEventListener("storage", ({ key }) => (key === "perudo.token" || key === null) && location.reload());

/** @param {Schema["Account"]} account */
export function setAccount(account) {
  writeStored("me", (session.me = account));
  redraw();
}

export async function refreshAccount() {
  setAccount(await api("get", "/me"));
}

/** @param {string} token @param {Schema["Account"]} [account] */
export async function startSession(token, account) {
  clearSession();
  if (account) writeStored("me", (session.me = account));
  writeStored("token", token);
  if (!account) await refreshAccount();
  session.events.dispatchEvent(new Event("change"));
}

/** @param {Schema["NewAccount"]} body */
export async function signUp(body) {
  const { token, ...account } = await api("post", "/accounts", { body: { ...body, language } });
  await startSession(token, account);
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // Not awaited, so it does not delay the game. If it fails, the settings screen offers this time zone again.
  api("patch", "/me", { body: { timezone } }).then(setAccount, () => {});
}

/** Create a guest account if nobody is signed in. */
export async function ensurePlayer() {
  if (!session.me) await signUp({ kind: "guest" });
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
