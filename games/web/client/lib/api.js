// The only door to the server. Paths, bodies and answers are typed by its OpenAPI schema.

import { recall } from "./storage.js";
import { backOff, setClock } from "./time.js";

const ROOT = "/api/v1";
const PATIENCE_MS = 15_000;
// These honour an Idempotency-Key. Moves are sent again by table/sending.js.
const SAFE_TO_REPEAT = /^\/(games|invitations|reports)(?!.*\/moves$)/;

export class Problem extends Error {
  /** @param {number} status 0 if no answer came. @param {Partial<Schema["Problem"]>} body */
  constructor(status, body = {}, retryAfter = 0) {
    super(body.detail);
    this.status = status;
    /** @type {Schema["Problem"]["code"] | "offline"} */
    this.code = body.code ?? (status ? "unavailable" : "offline");
    this.errors = body.errors ?? {};
    this.retryAfter = retryAfter;
  }
}

/** @param {unknown} error @param {...Problem["code"]} codes */
export function refused(error, ...codes) {
  return error instanceof Problem && codes.includes(error.code);
}

/** Whether the same request may yet succeed. @param {unknown} error */
export function passing(error) {
  return (
    error instanceof Problem &&
    ([0, 408, 429].includes(error.status) || error.status >= 500 || error.code === "key_in_use")
  );
}

/** The session listens here for news that its token is no longer good. */
export const gate = { closed: (/** @type {string} */ _code) => {} };

/** `crypto.randomUUID` is missing over plain HTTP, but this is not. */
export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @template {Method} M @template {PathFor<M>} P
 * @param {M} method @param {P} path @param {Given<M, P>} [given] The path's own values, and a `query` or `body`.
 * @returns {Promise<Answer<M, P>>}
 */
export async function api(method, path, given) {
  const { query = {}, body, ...parts } = /** @type {Record<string, any>} */ (given ?? {});
  const search = new URLSearchParams(
    Object.entries(query)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, String(value)]),
  );
  const url =
    path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(parts[name])) + (search.size ? `?${search}` : "");
  const repeatable = method === "post" && SAFE_TO_REPEAT.test(path);
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(repeatable && { "Idempotency-Key": randomHex() }),
  };
  for (let attempt = 1; ; attempt++) {
    try {
      return await read(url, { method: method.toUpperCase(), headers, body: body && JSON.stringify(body) });
    } catch (error) {
      if (!repeatable || attempt === 3 || !passing(error) || refused(error, "rate_limited")) throw error;
      await backOff(attempt);
    }
  }
}

/** The page that a list's `next` names. @template T @param {{results: T[], next: string | null}} page @returns {Promise<{results: T[], next: string | null}>} */
export function nextPage(page) {
  // The server's idea of its own address may not be ours.
  const { pathname, search } = new URL(page.next ?? "");
  return read(pathname.slice(pathname.indexOf(ROOT) + ROOT.length) + search, {});
}

/** Every item of a list. @template T @param {Promise<{results: T[], next: string | null}>} first */
export async function all(first) {
  let page = await first;
  const items = [...page.results];
  while (page.next) items.push(...(page = await nextPage(page)).results);
  return items;
}

/** @param {string} url @param {RequestInit} options */
async function read(url, options) {
  const response = await request(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  try {
    const text = await response.text();
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new Problem(0); // It was cut off, or it is a hotel's sign-in page.
  }
}

/** @param {string} url @param {RequestInit} options */
export async function request(url, options) {
  const token = recall("token", "");
  const headers = { ...options.headers, ...(token ? { Authorization: `Bearer ${token}` } : {}) };
  const response = await fetch(ROOT + url, { ...options, headers, cache: "no-store" }).catch(() => {
    throw new Problem(0);
  });
  setClock(response.headers.get("Date"));
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const problem = new Problem(response.status, body, Number(response.headers.get("Retry-After")) || 0);
  // A wrong password is `unauthenticated` too, and says nothing about the token that we hold.
  const signingIn = options.method === "POST" && url.startsWith("/tokens");
  if (token && token === recall("token", "") && !signingIn && refused(problem, "unauthenticated", "banned"))
    gate.closed(problem.code);
  throw problem;
}
