import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { disablePush, enablePush, pushState } from "../lib/push.js";
import { t } from "../lib/i18n.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { toast } from "./notices.js";

async function turnOn() {
  try {
    await enablePush();
  } catch (error) {
    if (error instanceof Problem) throw error;
    toast(t("push.failed"));
  }
}

/** A button that enables push notifications, if they are available and off. */
export function pushOffer(variant = "") {
  return pushState() === "off" && button([icon("bell"), t("push.enable")], turnOn, variant);
}

export function pushSwitch() {
  const state = pushState();
  return [h("p.muted", t(`push.${state}`)), pushOffer(), state === "on" && button(t("push.disable"), disablePush)];
}
