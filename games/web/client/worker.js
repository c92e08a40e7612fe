// The service worker: it caches the client for offline use, and shows push notifications. It never handles API calls.
// The server prepends the constant RELEASE, so each release is a new worker with a cache of its own.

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

worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname.startsWith(RELEASE.root)) {
    event.respondWith(cached(pathname).then((file) => file ?? fetch(event.request)));
  } else if (event.request.mode === "navigate" && ["", ...RELEASE.screens].includes(pathname.split("/")[1] ?? "")) {
    event.respondWith(page(event.request));
  }
});

worker.addEventListener("push", (event) => event.waitUntil(notify(event.data?.json().data)));

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});

async function activate() {
  const others = (await caches.keys()).filter((name) => name !== RELEASE.root);
  // One of them may be a newer worker's, which then deletes the rest itself.
  if (!worker.registration.installing && !worker.registration.waiting)
    for (const name of others) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} path */
function cached(path) {
  return caches.match(path, { cacheName: RELEASE.root, ignoreVary: true });
}

/**
 * Network first, because the server's page links to the newest release. The cached page is the fallback.
 * @param {Request} request
 */
async function page(request) {
  const fresh = fetch(request);
  const timeout = new Promise((resolve) => setTimeout(resolve, 4000));
  const response = await Promise.race([fresh, timeout]).catch(() => null);
  if (response instanceof Response && response.status < 500) return response;
  return (await cached(`${RELEASE.root}index.html`)) ?? fresh;
}

/** @param {{title: string, text: string, detail?: string, badge?: number, game?: string, page?: string}} alert */
async function notify({ title, text, detail, badge, game, page } = { title: RELEASE.name, text: "" }) {
  if (badge !== undefined) await navigator.setAppBadge?.(badge).catch(() => {});
  const path = page ? new URL(page).pathname : "/";
  const windows = await worker.clients.matchAll({ type: "window" });
  const watching = windows.some((client) => client.focused && new URL(client.url).pathname === path);
  // Safari cancels the subscription if a push shows no notification, so it always gets one.
  if (watching && /Chrome|Firefox/.test(navigator.userAgent)) return;
  const body = detail ? `${text}\n${detail}` : text;
  const options = { body, tag: game ?? path, renotify: true, icon: `${RELEASE.root}icons/192.png` };
  await worker.registration.showNotification(title, { ...options, data: { path } });
}

/** @param {string} path */
async function show(path) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const windowAt = (/** @type {string} */ wanted) => windows.find(({ url }) => new URL(url).pathname === wanted);
  const [open, home] = [windowAt(path), windowAt("/")];
  if (open) await open.focus();
  // The list of games is reused, since nothing is lost by leaving it.
  else if (home) await Promise.all([home.focus(), home.navigate(path)]);
  else await worker.clients.openWindow(path);
}
