import { watchAwaiting } from "./lib/awaiting.js";
import { install } from "./lib/install.js";
import { goLive } from "./lib/live.js";
import { mendPush } from "./lib/push.js";
import { startRouter } from "./lib/router.js";
import { refreshAccount, session } from "./lib/session.js";
import { applyTheme } from "./lib/theme.js";
import { startTicking } from "./lib/time.js";
import { loadWords } from "./lib/words.js";
import { route } from "./routes.js";
import { resumeSending } from "./table/sending.js";
import { shell } from "./ui/shell.js";
import { failure } from "./screens/failure.js";

applyTheme();
await loadWords();
startRouter({ route, shell, failure });
goLive();
watchAwaiting();
resumeSending();
startTicking();
install();
// Neither is urgent, and both are tried again at the next start.
if (session.me)
  refreshAccount()
    .then(mendPush)
    .catch(() => {});
