// My games, those that await me first.

import { all, api } from "../lib/api.js";
import { awaitsMe } from "../lib/awaiting.js";
import { h, redraw } from "../lib/dom.js";
import { listen } from "../lib/live.js";
import { acceptInvitation, playBots } from "../lib/seating.js";
import { session } from "../lib/session.js";
import { oneAtATime, when } from "../lib/time.js";
import { say } from "../lib/words.js";
import { button, link, more, section } from "../ui/controls.js";
import { emblem } from "../ui/dice.js";
import { gameRow, rows } from "../ui/game-list.js";
import { icon } from "../ui/icons.js";
import { termsOf } from "../ui/names.js";

async function load() {
  const mine = (/** @type {Game["status"]} */ status, limit = 100) =>
    api("get", "/games", { query: { mine: true, status, limit } });
  const [active, paused, waiting, invitations] = await Promise.all([
    all(mine("active")),
    all(mine("paused")),
    all(mine("waiting")),
    all(api("get", "/me/invitations")),
  ]);
  active.sort((a, b) => (a.round?.deadline ?? "").localeCompare(b.round?.deadline ?? ""));
  return { active, paused, waiting, invitations };
}

function loadFinished() {
  return api("get", "/games", { query: { mine: true, status: "finished", limit: 5 } });
}

/** @type {Loader} */
export async function home({ signal }) {
  let [games, finished] = await Promise.all([load(), loadFinished()]);
  let anotherHasEnded = false;
  const refresh = oneAtATime(async () => {
    if (signal.aborted) return;
    games = await load().catch(() => games); // The stream's return brings us here again.
    if (anotherHasEnded) finished = await loadFinished().catch(() => finished);
    anotherHasEnded = false;
    redraw();
    await new Promise((resolve) => setTimeout(resolve, 1000)); // A busy player's games change all the time.
  });
  listen((frame) => {
    anotherHasEnded ||= !frame || frame.type === "game_finished";
    if (!frame || !["chat", "you", "games"].includes(frame.type)) refresh();
  }, signal);

  return () => {
    const { active, paused, waiting, invitations } = games;
    const group = (/** @type {Word} */ title, /** @type {Game[]} */ list) =>
      list.length > 0 && section(say(title), rows(list.map((game) => gameRow(game))));
    const none = active.length + paused.length + waiting.length + invitations.length === 0;
    return {
      title: say("home.title"),
      body: [
        h(
          "div.title",
          h("h1", say("home.title")),
          h(
            "div.pair",
            button([icon("bot"), say("home.bots")], playBots),
            link([icon("plus"), say("new.title")], "/new", "primary"),
          ),
        ),
        group("home.yours", active.filter(awaitsMe)),
        invitations.length > 0 &&
          section(say("home.invitations"), rows(invitations.map((invitation) => invitationRow(invitation, refresh)))),
        group("home.theirs", [...active.filter((game) => !awaitsMe(game)), ...paused]),
        group("home.waiting", waiting),
        none &&
          h("div.card.stack.centred", emblem(), h("p", say("home.empty")), link(say("home.find"), "/lobby", "quiet")),
        reminders(),
        finished.results.length > 0 && [group("home.finished", finished.results), more(finished)],
      ],
    };
  };
}

/** @param {Schema["Invitation"]} invitation @param {() => unknown} refresh */
function invitationRow(invitation, refresh) {
  const { code, name, invited_by } = invitation;
  const decline = () => api("post", "/invitations/{code}/decline", { code }).then(refresh);
  return h(
    "li",
    { key: code },
    h(
      "div.row.wraps",
      h(
        "span.what",
        h("b", say("join.title", { name: invited_by?.username ?? say("name.deleted") })),
        h("small", name && [h("bdi", name), " · "], termsOf(invitation)),
      ),
      h(
        "div.pair",
        button(say("decline"), decline, "small"),
        button(say("join.accept"), () => acceptInvitation(invitation), "small primary"),
      ),
    ),
  );
}

function reminders() {
  const { me } = session;
  const reminder = (/** @type {string} */ text, /** @type {Word} */ action, href = "/settings") =>
    h("div.offer", { key: action }, h("p", text), link(say(action), href, "small"));
  return (
    me && [
      me.kind === "guest" && reminder(say("keep.reminder"), "keep.title", "/keep"),
      me.vacation.until && reminder(say("vacation.on", { when: when(me.vacation.until) }), "vacation.title"),
      me.email_bounce && reminder(say("account.bounced"), "nav.settings"),
    ]
  );
}
