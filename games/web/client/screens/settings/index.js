import { all, api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { refreshAccount, session } from "../../lib/session.js";
import { say } from "../../lib/words.js";
import { accountCard, devicesCard, signOutButton } from "./account.js";
import { dataCard } from "./data.js";
import { deviceCard } from "./device.js";
import { notificationsCard } from "./notifications.js";
import { blocksCard, sanctionsCard } from "./standing.js";
import { timeCard, vacationCard } from "./time.js";

function load() {
  return Promise.all([
    api("get", "/me/preferences"),
    all(api("get", "/me/devices")),
    all(api("get", "/me/blocks")),
    all(api("get", "/me/sanctions")),
    refreshAccount(),
  ]);
}

/** @type {Loader} */
export async function settings() {
  const [preferences = {}, devices = [], blocks = [], sanctions = []] = session.me ? await load() : [];
  return () => {
    const { me } = session;
    return {
      title: say("nav.settings"),
      body: [
        h("h1", say("nav.settings")),
        me && [sanctionsCard(sanctions), accountCard(me)],
        deviceCard(),
        me && [
          notificationsCard(me, preferences),
          timeCard(me),
          vacationCard(me),
          devicesCard(devices),
          blocksCard(blocks),
          dataCard(),
          signOutButton(),
        ],
      ],
    };
  };
}
