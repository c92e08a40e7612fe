import { session } from "./lib/session.js";
import { banned } from "./screens/banned.js";
import { notFound } from "./screens/failure.js";
import { home } from "./screens/home.js";
import { join } from "./screens/join.js";
import { register } from "./screens/register.js";
import { leaderboard } from "./screens/leaderboard.js";
import { lobby } from "./screens/lobby.js";
import { newGame } from "./screens/new-game.js";
import { profile } from "./screens/profile.js";
import { replay } from "./screens/replay.js";
import { rules } from "./screens/rules.js";
import { settings } from "./screens/settings/index.js";
import { signIn } from "./screens/sign-in.js";
import { welcome } from "./screens/welcome.js";
import { table } from "./table/index.js";

/** The first segment of each path must also be in SCREENS in bundle.py. @type {Record<string, Opener>} */
const ROUTES = {
  "": (visit) => (session.me ? home(visit) : welcome()),
  "/games/*": table,
  "/games/*/replay": replay,
  "/join/*": join,
  "/keep": register,
  "/leaderboard": leaderboard,
  "/lobby": lobby,
  "/new": newGame,
  "/players/*": profile,
  "/rules": rules,
  "/settings": settings,
  "/signin": signIn,
  "/signin/*": signIn,
};

/** @param {string} path @returns {[Opener, string]} */
export function route(path) {
  if (session.banned && path !== "/rules") return [banned, ""];
  for (const [pattern, opener] of Object.entries(ROUTES)) {
    const found = path.match(`^${pattern.replace("*", "([^/]+)")}/?$`);
    if (found) return [opener, decodeURIComponent(found[1] ?? "")];
  }
  return [notFound, ""];
}
