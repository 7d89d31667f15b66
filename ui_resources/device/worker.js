// Keeps the page's own files, so that the numbers to call open with no connection, and receives shares.
// The build fills in SHELL and VERSION.

const shell = `shell-${VERSION}`;

self.addEventListener("install", (event) => {
  event.waitUntil(
    caches
      .open(shell)
      .then((cache) => cache.addAll(SHELL))
      .then(() => self.skipWaiting()),
  );
});

self.addEventListener("activate", (event) => {
  const drop = (names) =>
    Promise.all(names.filter((name) => name !== shell).map((name) => caches.delete(name)));
  event.waitUntil(
    caches
      .keys()
      .then(drop)
      .then(() => self.clients.claim()),
  );
});

// What was shared is held only in memory, until the page that it opens asks for it.
let shared;

async function receive(request) {
  const form = await request.formData();
  const image = form.get("image");
  const text = ["title", "text", "url"]
    .map((name) => form.get(name))
    .filter(Boolean)
    .join("\n");
  shared = { text, image: image?.size ? image : undefined };
  return Response.redirect("/#shared", 303);
}

self.addEventListener("message", (event) => {
  if (shared) event.source.postMessage(shared);
  shared = undefined;
});

async function fresh(request, path) {
  const response = await fetch(request.url, { signal: AbortSignal.timeout(4000) }).catch(() => undefined);
  return response?.ok ? response : ((await caches.match(path)) ?? Response.error());
}

self.addEventListener("fetch", (event) => {
  const { pathname, origin } = new URL(event.request.url);
  if (origin !== location.origin) return;
  if (pathname === "/share" && event.request.method === "POST") event.respondWith(receive(event.request));
  else if (pathname === "/") event.respondWith(fresh(event.request, pathname));
  else if (SHELL.includes(pathname)) {
    event.respondWith(caches.match(pathname).then((kept) => kept ?? fetch(event.request)));
  }
});
