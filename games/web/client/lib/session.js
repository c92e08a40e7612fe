// Who is signed in on this browser.

import { api, gate } from "./api.js";
import { redraw } from "./dom.js";
import { recall, remember } from "./storage.js";
import { language } from "./words.js";

export const session = {
  me: recall("token", "") ? recall("me", /** @type {Schema["Account"] | null} */ (null)) : null,
  banned: false,
  /** The server has ended the session, and its owner has not been told. */
  revoked: false,
  /** Fires `change` when someone else is signed in, and `closed` when the server has refused the token. */
  events: new EventTarget(),
};

gate.closed = (code) => {
  if (code === "banned" && session.banned) return;
  if (code === "banned") session.banned = true;
  else forget();
  session.revoked = code !== "banned";
  session.events.dispatchEvent(new Event("closed"));
};

addEventListener("storage", ({ key }) => (key === "perudo.token" || key === null) && location.reload());

/** @param {Schema["Account"]} account */
export function setAccount(account) {
  remember("me", (session.me = account));
  redraw();
}

export async function refreshAccount() {
  setAccount(await api("get", "/me"));
}

/** @param {string} token @param {Schema["Account"]} [account] */
export async function begin(token, account) {
  forget();
  if (account) remember("me", (session.me = account));
  remember("token", token);
  if (!account) await refreshAccount();
  session.events.dispatchEvent(new Event("change"));
}

/** @param {Schema["NewAccount"]} body */
export async function signUp(body) {
  const { token, ...account } = await api("post", "/accounts", { body: { ...body, language } });
  await begin(token, account);
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // Play need not wait for this, and the settings offer the zone again if it fails.
  api("patch", "/me", { body: { timezone } }).then(setAccount, () => {});
}

/** Whoever wants to play and has no account gets a guest's. */
export async function ensurePlayer() {
  if (!session.me) await signUp({ kind: "guest" });
}

export async function signOut() {
  await api("delete", "/tokens/current");
  forget();
}

export function forget() {
  for (const name of ["token", "me", "games", "moves", "push"]) remember(name, null);
  Object.assign(session, { me: null, banned: false, revoked: false });
  session.events.dispatchEvent(new Event("change"));
}
