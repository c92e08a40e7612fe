// The service worker: it opens the client with no connection, and shows pushes. It never touches the API.
// The server puts RELEASE before this line, so each release is a new worker with a cache of its own.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", (event) => {
  const urls = RELEASE.files.map((name) => RELEASE.root + name);
  event.waitUntil(
    caches
      .open(RELEASE.root)
      .then((cache) => cache.addAll(urls))
      .then(() => worker.skipWaiting()),
  );
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname.startsWith(RELEASE.root)) {
    event.respondWith(kept(pathname).then((file) => file ?? fetch(event.request)));
  } else if (event.request.mode === "navigate" && ["", ...RELEASE.screens].includes(pathname.split("/")[1] ?? "")) {
    event.respondWith(page(event.request));
  }
});

worker.addEventListener("push", (event) => event.waitUntil(notify(event.data?.json().data)));

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});

async function takeOver() {
  for (const name of await caches.keys()) if (name !== RELEASE.root) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} path */
function kept(path) {
  return caches.match(path, { cacheName: RELEASE.root, ignoreVary: true });
}

/** The server's page names the newest release. Ours is for when it does not come. @param {Request} request */
async function page(request) {
  const fresh = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, 4000));
  const answer = await Promise.race([fresh, late]).catch(() => null);
  if (answer instanceof Response && answer.status < 500) return answer;
  return (await kept(`${RELEASE.root}index.html`)) ?? fresh;
}

/** @param {{title: string, text: string, game?: string, page?: string}} alert */
async function notify({ title, text, game, page } = { title: "Perudo", text: "" }) {
  const path = page ? new URL(page).pathname : "/";
  const windows = await worker.clients.matchAll({ type: "window" });
  const watching = windows.some((client) => client.focused && new URL(client.url).pathname === path);
  // Safari ends a subscription whose pushes show nothing.
  if (watching && /Chrome|Firefox/.test(navigator.userAgent)) return;
  const options = { body: text, tag: game ?? path, renotify: true, icon: `${RELEASE.root}icons/192.png` };
  await worker.registration.showNotification(title, { ...options, data: { path } });
}

/** @param {string} path */
async function show(path) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const open = windows.find((client) => new URL(client.url).pathname === path);
  await (open ? open.focus() : worker.clients.openWindow(path));
}
