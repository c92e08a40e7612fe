// The screen for a banned or suspended player: appeals, data export, deletion and signing out.

import { allPages, api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { refreshAccount } from "../lib/session.js";
import { signOutButton } from "./settings/account.js";
import { dataCard } from "./settings/data.js";
import { sanctionsCard } from "./settings/moderation.js";

const CHECK_MS = 10_000;

/** @type {Loader} */
export async function banned({ signal }) {
  const load = () => allPages(api("get", "/me/sanctions"));
  let sanctions = await load();
  // A banned player has no stream, so this polls for an answer to an appeal, and for the end of the ban.
  const check = async () => {
    sanctions = await load();
    await refreshAccount();
  };
  const timer = setInterval(() => {
    if (signal.aborted) clearInterval(timer);
    else if (!document.hidden) check().catch(() => {});
  }, CHECK_MS);
  return () => ({
    title: t("banned.title"),
    body: h(
      "div.narrow.stack",
      h("h1", t("banned.title")),
      h("p", t("banned.text")),
      sanctionsCard(sanctions),
      dataCard(),
      signOutButton(),
    ),
  });
}
