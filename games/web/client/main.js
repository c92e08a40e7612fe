import { watchMyTurn } from "./lib/my-turn.js";
import { ignoreDoubleClicks } from "./lib/double-clicks.js";
import { install } from "./lib/install.js";
import { startUserStream } from "./lib/user-stream.js";
import { renewPush } from "./lib/push.js";
import { startRouter } from "./lib/router.js";
import { refreshAccount, session } from "./lib/session.js";
import { refreshSite, refreshSiteIfOld } from "./lib/site.js";
import { applyTheme } from "./lib/theme.js";
import { startTicking } from "./lib/time.js";
import { loadMessages } from "./lib/i18n.js";
import { route } from "./routes.js";
import { resumeSending } from "./table/pending-moves.js";
import { startInbox } from "./ui/inbox.js";
import { shell } from "./ui/shell.js";
import { failure } from "./screens/failure.js";

applyTheme();
// With no account in local storage there may still be a cookie: Safari clears the one and keeps the other.
const stored = Boolean(session.me);
await Promise.all([loadMessages(), stored || refreshAccount().catch(() => {})]);
startRouter({ route, shell, failure });
startUserStream();
watchMyTurn();
startInbox();
resumeSending();
startTicking();
ignoreDoubleClicks();
install();
refreshSite();
addEventListener("navigated", refreshSiteIfOld);
session.events.addEventListener("change", () => session.me && refreshSite());
document.addEventListener("visibilitychange", () => document.hidden || refreshSite());
// Mail to the player may have stopped, or started again, while the tab was hidden.
document.addEventListener("visibilitychange", () => !document.hidden && session.me && refreshAccount().catch(() => {}));
// Errors are ignored: neither call is urgent, and both run again on the next page load.
if (stored)
  refreshAccount()
    .then(renewPush)
    .catch(() => {});
