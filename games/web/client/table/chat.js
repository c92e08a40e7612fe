import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/time.js";
import { say } from "../lib/words.js";
import { form, iconButton } from "../ui/controls.js";
import { report } from "../ui/report.js";
import { scroller } from "./story.js";

/** @typedef {import("./model.js").Table} Table */

/** Drawing it counts as reading it. @param {Table} table */
export function chat(table) {
  table.readChat();
  const input = h("input", {
    name: "text",
    maxlength: 500,
    required: true,
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-label": say("chat.message"),
    placeholder: say("chat.message"),
  });
  return h(
    "div.chat",
    scroller(
      say("chat.title"),
      table.chat.length
        ? h(
            "ol.messages",
            table.chat.map((said) => message(table, said)),
          )
        : h("p.muted", say("chat.empty")),
    ),
    form("chat", input, say("chat.send"), async (value, element) => {
      const text = value("text");
      if (!text.trim()) return;
      table.hearChat(await api("post", "/games/{id}/chat", { id: table.id, body: { text } }));
      if (new FormData(element).get("text") === text) element.reset();
    }),
  );
}

/** @param {Table} table @param {Schema["ChatFrame"]} said */
function message(table, said) {
  const { user, text, at, number } = said;
  const own = user?.id === table.me?.user?.id;
  return h(
    "li",
    { key: number, class: own && "mine" },
    h(
      "div.bubble",
      h("small", h("bdi", own ? say("name.you") : (user?.username ?? say("name.deleted"))), " · ", when(at)),
      h("p", { dir: "auto" }, text),
    ),
    user && !own && iconButton("flag", say("report.message"), () => report([user.username], table.id, said)),
  );
}
