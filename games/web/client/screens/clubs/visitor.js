// A club as it is shown to someone who is not a member: a visitor, an invitee or an applicant.

import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { navigate } from "../../lib/router.js";
import { ensurePlayer, session } from "../../lib/session.js";
import { t } from "../../lib/i18n.js";
import { button } from "../../ui/controls.js";
import { acceptGroupInvitation, declineGroupInvitation } from "../../ui/group-invitations.js";
import { visitorNote } from "../../ui/site.js";
import { signInButton } from "../failure.js";
import { aboutCard, leave, reportButton } from "./settings.js";

/** @type {import("./page.js").Tab} */
export async function visitorTab(page) {
  const join = async () => {
    await ensurePlayer();
    await api("post", "/clubs/{id}/join", { id: page.id });
    await page.refresh();
  };
  const wayIn = () => {
    const { club } = page;
    const code = club.you?.invitation;
    if (code)
      return [
        h("p", t("invited.club.title_no_inviter")),
        h(
          "div.pair",
          button(t("decline"), () => declineGroupInvitation(code).then(() => navigate("/clubs"))),
          button(t("invited.club.accept"), () => acceptGroupInvitation(club, code), "primary"),
        ),
      ];
    if (club.you?.role === "applicant")
      return [!club.closed_at && h("p", t("club.applied")), button(t("club.apply.undo"), () => leave(page))];
    return [
      h("p", t(club.access === "open" ? "club.join.text" : "club.apply.text")),
      button(t(club.access === "open" ? "invited.club.accept" : "club.apply"), join, "primary"),
      h("small.muted", session.me ? t("invited.as", { name: session.me.username }) : visitorNote()),
    ];
  };
  return {
    view: () => [
      h("div.card.stack", wayIn()),
      !session.me && h("div.offer", h("p", t("join.have_account")), signInButton("small")),
      aboutCard(page.club),
      reportButton(page.club),
    ],
  };
}
