// A guest is given a number for a name, which tells their friends nothing.

import { api } from "../lib/api.js";
import { session, setAccount } from "../lib/session.js";
import { say } from "../lib/words.js";
import { USERNAME } from "../screens/keep.js";
import { field, form } from "./controls.js";
import { sheet } from "./dialogs.js";

export function isNameless() {
  return /^guest\d+$/.test(session.me?.username ?? "");
}

/** @param {() => unknown} done */
export function chooseName(done) {
  const name = () => field(say("account.name"), { ...USERNAME, autofocus: true }, say("account.name_hint"));
  sheet(say("name.choose"), (close) =>
    form("name", name(), say("save"), async (value) => {
      setAccount(await api("patch", "/me", { body: { username: value("username") } }));
      close();
      done();
    }),
  );
}
