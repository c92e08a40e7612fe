// All that a banned or suspended player can still do.

import { all, api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { say } from "../lib/words.js";
import { signOutButton } from "./settings/account.js";
import { dataCard } from "./settings/data.js";
import { sanctionsCard } from "./settings/standing.js";

/** @type {Loader} */
export async function banned() {
  const sanctions = await all(api("get", "/me/sanctions"));
  return () => ({
    title: say("banned.title"),
    body: h(
      "div.narrow.stack",
      h("h1", say("banned.title")),
      h("p", say("banned.text")),
      sanctionsCard(sanctions),
      dataCard(),
      signOutButton(),
    ),
  });
}
