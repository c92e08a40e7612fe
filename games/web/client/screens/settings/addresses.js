// The other addresses from which the player may reply to mail.

import { api, hasCode } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { reloadScreen } from "../../lib/router.js";
import { FormError, button, card, field, form } from "../../ui/controls.js";

/** @param {Schema["Address"][]} addresses */
export function addressesCard(addresses) {
  /** @param {string} id */
  const remove = async (id) => {
    await api("delete", "/me/addresses/{id}", { id }).catch((error) => {
      if (!hasCode(error, "not_found")) throw error;
    });
    await reloadScreen();
  };
  /** @param {(name: string) => string} value */
  const add = async (value) => {
    await api("post", "/me/addresses", { body: { email: value("other") } }).catch((error) => {
      if (hasCode(error, "address_in_use")) throw new FormError(t("addresses.main"));
      throw hasCode(error, "invalid") ? new FormError(t("addresses.refused")) : error;
    });
    await reloadScreen();
  };
  const input = field(t("addresses.new"), { name: "other", type: "email", required: true, maxlength: 254 });
  return card(
    t("addresses.title"),
    h("p.muted", t("addresses.what")),
    h(
      "ul.lines",
      addresses.map(({ id, email, confirmed }) =>
        h(
          "li",
          { key: id },
          h("div", h("b", email), h("small", t(confirmed ? "addresses.confirmed" : "addresses.waiting"))),
          button(t("addresses.remove"), () => remove(id), "small"),
        ),
      ),
    ),
    form(`address-${addresses.length}`, input, t("addresses.add"), add, ""),
  );
}
