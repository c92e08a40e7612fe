// What belongs to this browser, with or without an account.

import { api } from "../../lib/api.js";
import { installation } from "../../lib/install.js";
import { session } from "../../lib/session.js";
import { remember } from "../../lib/storage.js";
import { THEMES, applyTheme, theme } from "../../lib/theme.js";
import { LANGUAGES, language, say } from "../../lib/words.js";
import { h } from "../../lib/dom.js";
import { button, card, choice } from "../../ui/controls.js";

export function languageChoice() {
  const tags = /** @type {(keyof typeof LANGUAGES)[]} */ (Object.keys(LANGUAGES));
  return choice(
    say("device.language"),
    tags.map((tag) => [tag, h("span", { lang: tag }, LANGUAGES[tag])]),
    language,
    async (language) => {
      if (session.me) await api("patch", "/me", { body: { language } }); // For mails and pushes.
      remember("language", language);
      location.reload();
    },
  );
}

export function deviceCard() {
  const { offer } = installation;
  const installed = matchMedia("(display-mode: standalone)").matches;
  return card(
    say("device.title"),
    h(
      "div.columns",
      languageChoice(),
      choice(
        say("device.theme"),
        THEMES.map((name) => [name, say(`theme.${name}`)]),
        theme(),
        (name) => {
          remember("theme", name);
          applyTheme();
        },
      ),
    ),
    offer
      ? button(say("device.install"), () => offer.prompt().finally(() => (installation.offer = null)))
      : !installed && h("p.muted", say(isSecureContext ? "device.install_how" : "device.install_insecure")),
  );
}
