// The bell, the inbox that it opens, and the news that interrupts a player.

import { api } from "../lib/api.js";
import { h, redraw, renderers } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { acknowledge, markRead, unread, watchInbox } from "../lib/inbox.js";
import { navigate } from "../lib/router.js";
import { secondsUntil, when } from "../lib/time.js";
import { button, loadMore } from "./controls.js";
import { confirm, openDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { languageOffer } from "./language.js";
import { toast } from "./notices.js";
import { withLinks } from "./site.js";

const FRESH_SECONDS = 300;
/** @type {ReturnType<typeof openDialog> | null} */
let warningDialog = null;

export function startInbox() {
  renderers.add(showWarning);
  watchInbox(async (item) => {
    if (secondsUntil(item.at) < -FRESH_SECONDS || item.must_acknowledge) return;
    const table = `/games/${item.game}`;
    const playing = location.pathname.startsWith("/games/"); // A table has no bell.
    if (item.matched && location.pathname !== table) {
      if (!playing || (await confirm(t("inbox.matched"), item.game_name, t("inbox.play"), { variant: "primary" })))
        navigate(table);
    } else if (playing && ["notice", "invitation", "group_invitation", "removed"].includes(item.kind)) toast(item.text);
  });
}

export function bell() {
  const count = unread.length;
  return button([icon("bell"), count > 0 && h("span.badge", count > 99 ? "99+" : count)], openInbox, "round bell", {
    "aria-label": count ? t("inbox.unread", { count }) : t("inbox.title"),
  });
}

/** @returns {Promise<void>} */
async function openInbox() {
  const page = await api("get", "/me/inbox");
  if (page.results[0]) markRead({ up_to: Math.max(...page.results.map(({ id }) => id)) });
  const reopen = () => openInbox().then(dialog.close);
  const dialog = openDialog(t("inbox.title"), () => [
    page.results.length > 0 && languageOffer(reopen),
    page.results.length ? h("ul.rows.inbox", page.results.map(row)) : h("p.muted", t("inbox.empty")),
    loadMore(page),
  ]);
}

/** @param {Schema["InboxItem"]} item */
function row(item) {
  const href = item.page && new URL(item.page).pathname;
  const props = { href, class: !item.read && "highlighted" };
  return h("li", h(href ? "a.row" : "div.row", props, words(item), href && icon("next")));
}

/** @param {Schema["InboxItem"]} item @param {Props} [props] */
function words({ kind, text, game_name, at, read }, props = {}) {
  const [headline, ...rest] = text.split("\n");
  return h(
    "div.news",
    props,
    h(read ? "p" : "b", headline),
    rest.map((line) => h("p", kind === "site" ? withLinks(line) : line)),
    h("small.muted", game_name && [h("bdi", game_name), " · "], when(at)),
  );
}

/** The dialog opens again until the warning is acknowledged, here or on another device. */
function showWarning() {
  const first = () => unread.find((item) => item.must_acknowledge);
  if (!first()) return warningDialog?.close();
  if (warningDialog) return;
  const content = () => {
    const item = first();
    const focused = { tabindex: -1, autofocus: true }; // Not the button, which a player who is typing would press.
    return (
      item && [
        words(item, focused),
        h("p", t("inbox.appeal")),
        button(t("inbox.ok"), () => acknowledge(item), "primary"),
      ]
    );
  };
  warningDialog = openDialog(t("inbox.warning"), content, "question warning");
  warningDialog.closed.then(() => ((warningDialog = null), redraw()));
}
