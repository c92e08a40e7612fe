// Client-side routing: shows the screen for the current URL without a page load.

import { isTransient } from "./api.js";
import { myTurnGames } from "./my-turn.js";
import { find, renderers, patch, redraw } from "./dom.js";
import { installation } from "./install.js";
import { session } from "./session.js";
import { site } from "./site.js";
import { backOff } from "./time.js";

/**
 * @typedef {{route(path: string): [Opener, string], shell(view: View, visit: number): Child,
 *   failure(error: unknown): View}} Parts
 */

/** @type {Parts} */
let app;
let visit = new AbortController();
let shown = 0;
/** @type {(() => View) | null} */
let view = null;

/** @param {Parts} parts */
export function startRouter(parts) {
  app = parts;
  renderers.add(render);
  const here = () => location.pathname + location.search;
  let path = here();
  addEventListener("navigated", () => (path = here()));
  addEventListener("popstate", () => path === here() || reloadScreen());
  addEventListener("click", followLink);
  session.events.addEventListener("closed", () => (session.revoked ? navigate("/signin", true) : reloadScreen()));
  session.events.addEventListener("account_needed", (event) =>
    navigate("/keep", false, { next: here(), ...(event instanceof CustomEvent && event.detail) }),
  );
  reloadScreen();
}

/** @param {string} path @param {unknown} state What the screen finds in `history.state`. */
export function navigate(path, replace = false, state = null) {
  history[replace || path === location.pathname + location.search ? "replaceState" : "pushState"](state, "", path);
  if (installation.outdated) return location.reload(); // Unlike a new navigation, a reload keeps the state.
  return reloadScreen();
}

/** Load the screen for the current URL, retrying while the server is unreachable. */
export async function reloadScreen() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  dispatchEvent(new Event("navigated"));
  document.body.classList.add("loading");
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      const [opener, part] = app.route(location.pathname);
      return show(await opener({ part, signal }), signal);
    } catch (error) {
      if (failures === 1) show(() => app.failure(error), signal);
      if (!isTransient(error)) return failures > 1 ? show(() => app.failure(error), signal) : undefined;
      await backOff(failures);
    }
  }
}

/** @param {() => View} next @param {AbortSignal} signal */
function show(next, signal) {
  if (signal.aborted) return;
  view = next;
  shown++;
  document.body.classList.remove("loading");
  redraw();
  scrollTo(0, 0);
  if (shown > 1) find("main")?.focus({ preventScroll: true });
  signal.dispatchEvent(new Event("shown"));
}

function render() {
  const root = find("#app");
  if (!view || !root || document.body.classList.contains("loading")) return;
  const now = view();
  document.title = `${myTurnGames.length ? `(${myTurnGames.length}) ` : ""}${now.title ? `${now.title} · ` : ""}${site.name}`;
  patch(root, app.shell(now, shown));
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented) return;
  if (link.origin !== location.origin || link.target || link.download || link.hash) return;
  event.preventDefault();
  const next = link.pathname === "/signin" && history.state?.next; // Signing in leads where signing up would have.
  navigate(link.pathname + link.search, false, next ? { next } : null);
}
