import { lazy } from "./lib/lazy.js";
import { navigate } from "./lib/router.js";
import { isStranger, session } from "./lib/session.js";
import { site } from "./lib/site.js";
import { membersOnly, notFound } from "./screens/failure.js";
import { home } from "./screens/home.js";
import { join } from "./screens/join.js";
import { register } from "./screens/register.js";
import { lobby } from "./screens/lobby.js";
import { newGame } from "./screens/new-game.js";
import { signIn } from "./screens/sign-in.js";
import { welcome } from "./screens/welcome.js";
import { table } from "./table/index.js";

const authorize = lazy(async () => (await import("./screens/authorize.js")).authorize, "access");
const banned = lazy(async () => (await import("./screens/banned.js")).banned, "settings");
const club = lazy(
  async () => (await import("./screens/clubs/view.js")).club,
  "groups",
  "clubs",
  "groups.css",
  "clubs.css",
);
const clubList = lazy(
  async () => (await import("./screens/clubs/list.js")).clubList,
  "groups",
  "clubs",
  "groups.css",
  "clubs.css",
);
const newClub = lazy(
  async () => (await import("./screens/clubs/new.js")).newClub,
  "groups",
  "clubs",
  "groups.css",
  "clubs.css",
);
const leaderboard = lazy(async () => (await import("./screens/leaderboard.js")).leaderboard, "players");
const profile = lazy(async () => (await import("./screens/profile.js")).profile, "players", "programs", "programs.css");
const programs = lazy(
  async () => (await import("./screens/programs.js")).onlinePrograms,
  "players",
  "programs",
  "programs.css",
);
const programLeaders = lazy(
  async () => (await import("./screens/programs.js")).programLeaderboard,
  "players",
  "programs",
  "programs.css",
);
const replay = lazy(async () => (await import("./screens/replay.js")).replay, "replay");
const rules = lazy(async () => (await import("./screens/rules.js")).rules, "rules");
const settings = lazy(
  async () => (await import("./screens/settings/index.js")).settings,
  "settings",
  "access",
  "programs",
);
const sitePage = lazy(async () => (await import("./screens/site-page.js")).sitePage);
const tournament = lazy(
  async () => (await import("./screens/tournaments/view.js")).tournament,
  "groups",
  "tournaments",
  "groups.css",
  "tournaments.css",
);
const tournamentList = lazy(
  async () => (await import("./screens/tournaments/list.js")).tournamentList,
  "groups",
  "tournaments",
  "groups.css",
);
const newTournament = lazy(
  async () => (await import("./screens/tournaments/new.js")).newTournament,
  "groups",
  "tournaments",
  "groups.css",
  "tournaments.css",
);

/** The first segment of each path must also be in SCREENS in views.py. @type {Record<string, Opener>} */
const ROUTES = {
  "": (visit) => (session.me ? home(visit) : welcome()),
  "/authorize": authorize,
  "/clubs": clubList,
  "/clubs/new": newClub,
  "/clubs/*": club,
  "/clubs/*/*": club,
  "/games/*": table,
  "/games/*/replay": replay,
  "/invite/*": register,
  "/join/*": join,
  "/keep": register,
  "/leaderboard": leaderboard,
  "/lobby": lobby,
  "/new": newGame,
  "/pages/*": sitePage,
  "/players/*": profile,
  "/programs": programs,
  "/programs/leaderboard": programLeaders,
  "/rules": rules,
  "/settings": settings,
  "/signin": signIn,
  "/signin/*": signIn,
  "/tournaments": tournamentList,
  "/tournaments/new": newTournament,
  "/tournaments/*": tournament,
};

const FOR_STRANGERS = /^\/($|(invite|join|keep|pages|rules|settings|signin)\b)/;
const FORMS = /^(\/clubs|\/tournaments)?\/new\/?$/;

/** Signing up after filling in a form would lose what was typed. @type {Loader} */
async function signUpFirst() {
  await navigate("/keep", true, { next: location.pathname + location.search });
  return membersOnly; // It is never shown, since the navigation has ended this visit.
}

/** @param {string} path @returns {[Opener, string]} */
export function route(path) {
  if (session.banned && !/^\/(rules$|pages\/)/.test(path)) return [banned, ""];
  if (isStranger() && !FOR_STRANGERS.test(path)) return [() => membersOnly, ""];
  if (site.registration === "no_guests" && !session.me && FORMS.test(path)) return [signUpFirst, ""];
  for (const [pattern, opener] of Object.entries(ROUTES)) {
    const found = path.match(`^${pattern.replaceAll("*", "([^/]+)")}/?$`);
    if (found) return [opener, decodeURIComponent(found[1] ?? "")];
  }
  return [notFound, ""];
}
