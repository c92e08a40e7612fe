// The terms, privacy or contact page. It is plain text, in which a line that starts with "# " is a heading.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { hasMessage, locale, t } from "../lib/i18n.js";
import { inMyLanguage } from "../lib/site.js";
import { withLinks } from "../ui/site.js";

/** @type {Loader} */
export async function sitePage({ part }) {
  const page = await api("get", "/site/pages/{name}", { name: part });
  const key = `site.page.${part.toLowerCase()}`;
  const title = hasMessage(key) ? t(key) : part;
  const { lang, text } = inMyLanguage(page);
  const pieces = text.split(/^(#+ .*)$|\n\s*\n/m).flatMap((piece) => piece?.trim() || []);
  const date = new Date(page.updated_at).toLocaleDateString(locale, { dateStyle: "long" });
  return () => ({
    title,
    body: [
      h("h1", title),
      h(
        "article.card.stack.written",
        { lang, dir: "auto" },
        pieces.map((piece) => (/^#+ /.test(piece) ? h("h2", piece.replace(/^#+ /, "")) : h("p", withLinks(piece)))),
      ),
      h("small.muted", t("site.changed", { date })),
    ],
  });
}
