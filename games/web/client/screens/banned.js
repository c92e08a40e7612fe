// The screen for a banned or suspended player: appeals, data export, deletion and signing out.

import { allPages, api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { signOutButton } from "./settings/account.js";
import { dataCard } from "./settings/data.js";
import { sanctionsCard } from "./settings/moderation.js";

/** @type {Loader} */
export async function banned() {
  const sanctions = await allPages(api("get", "/me/sanctions"));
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
