import { watchMyTurn } from "./lib/my-turn.js";
import { install } from "./lib/install.js";
import { startUserStream } from "./lib/user-stream.js";
import { renewPush } from "./lib/push.js";
import { startRouter } from "./lib/router.js";
import { refreshAccount, session } from "./lib/session.js";
import { applyTheme } from "./lib/theme.js";
import { startTicking } from "./lib/time.js";
import { loadMessages } from "./lib/i18n.js";
import { route } from "./routes.js";
import { resumeSending } from "./table/pending-moves.js";
import { shell } from "./ui/shell.js";
import { failure } from "./screens/failure.js";

applyTheme();
await loadMessages();
startRouter({ route, shell, failure });
startUserStream();
watchMyTurn();
resumeSending();
startTicking();
install();
// Mail to the player may have stopped, or started again, while the tab was hidden.
document.addEventListener("visibilitychange", () => !document.hidden && session.me && refreshAccount().catch(() => {}));
// Errors are ignored: neither call is urgent, and both run again on the next page load.
if (session.me)
  refreshAccount()
    .then(renewPush)
    .catch(() => {});
