// Settings of this browser, which need no account.

import { api } from "../../lib/api.js";
import { installation } from "../../lib/install.js";
import { session } from "../../lib/session.js";
import { writeStored } from "../../lib/storage.js";
import { THEMES, applyTheme, theme } from "../../lib/theme.js";
import { LANGUAGES, language, t } from "../../lib/i18n.js";
import { h } from "../../lib/dom.js";
import { button, card, choice } from "../../ui/controls.js";

export function languageChoice() {
  const tags = /** @type {(keyof typeof LANGUAGES)[]} */ (Object.keys(LANGUAGES));
  return choice(
    t("device.language"),
    tags.map((tag) => [tag, h("span", { lang: tag }, LANGUAGES[tag])]),
    language,
    async (language) => {
      if (session.me) await api("patch", "/me", { body: { language } }); // For emails and push notifications.
      writeStored("language", language);
      location.reload();
    },
  );
}

export function deviceCard() {
  const { offer } = installation;
  const installed = matchMedia("(display-mode: standalone)").matches;
  return card(
    t("device.title"),
    h(
      "div.columns",
      languageChoice(),
      choice(
        t("device.theme"),
        THEMES.map((name) => [name, t(`theme.${name}`)]),
        theme(),
        (name) => {
          writeStored("theme", name);
          applyTheme();
        },
      ),
    ),
    offer
      ? button(t("device.install"), () => offer.prompt().finally(() => (installation.offer = null)))
      : !installed && h("p.muted", t(isSecureContext ? "device.install_how" : "device.install_insecure")),
  );
}
