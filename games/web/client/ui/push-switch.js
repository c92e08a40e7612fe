import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { disablePush, enablePush, pushState } from "../lib/push.js";
import { say } from "../lib/words.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { toast } from "./notices.js";

async function turnOn() {
  try {
    await enablePush();
  } catch (error) {
    if (error instanceof Problem) throw error;
    toast(say("push.failed"));
  }
}

/** A button, if push is there to be had. */
export function pushOffer(look = "") {
  return pushState() === "off" && button([icon("bell"), say("push.enable")], turnOn, look);
}

export function pushSwitch() {
  const state = pushState();
  return [h("p.muted", say(`push.${state}`)), pushOffer(), state === "on" && button(say("push.disable"), disablePush)];
}
