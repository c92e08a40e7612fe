// Answering an invitation to a group, which is a club or a tournament.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { ensurePlayer } from "../lib/session.js";
import { t } from "../lib/i18n.js";
import { clubName, clubTerms } from "./club-list.js";
import { button } from "./controls.js";
import { errorMessage, toast } from "./notices.js";
import { tournamentName, tournamentTerms } from "./tournament-list.js";

/** @typedef {Schema["Club"] | Schema["Tournament"]} Group */

/** @param {Group} group @returns {{kind: "club" | "tournament", name: string, terms: string}} */
export function describeGroup(group) {
  return "format" in group
    ? { kind: "tournament", name: tournamentName(group), terms: tournamentTerms(group) }
    : { kind: "club", name: clubName(group), terms: clubTerms(group) };
}

/** @param {Group} group */
export function groupPath(group) {
  return `/${describeGroup(group).kind}s/${group.id}`;
}

/** @param {Group} group @param {string} code */
export async function acceptGroupInvitation(group, code) {
  await ensurePlayer({ invitation: code });
  await api("post", "/invitations/{code}/accept", { code, body: {} });
  await navigate(groupPath(group), location.pathname.startsWith("/join/"));
}

/** @param {string} code */
export function declineGroupInvitation(code) {
  return api("post", "/invitations/{code}/decline", { code });
}

/** A row for each group to which the viewer is invited. @param {Group[]} groups @param {() => unknown} refresh */
export function groupInvitationRows(groups, refresh) {
  return groups.map((group) => {
    const [code, { kind, name, terms }] = [group.you?.invitation, describeGroup(group)];
    if (!code) return null;
    const accept = () =>
      acceptGroupInvitation(group, code).catch((error) => (toast(errorMessage(error, `${kind}s`)), refresh()));
    return h(
      "li",
      { key: code },
      h(
        "div.row.wraps",
        h(
          "span.what",
          h("b", t(`invited.${kind}.title_no_inviter`)),
          h("small", h("a", { href: groupPath(group) }, h("bdi", name)), " · ", terms),
        ),
        h(
          "div.pair",
          button(t("decline"), () => declineGroupInvitation(code).then(refresh), "small"),
          button(t(`invited.${kind}.accept`), accept, "small primary"),
        ),
      ),
    );
  });
}
