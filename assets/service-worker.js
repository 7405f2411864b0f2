// Adds the headers that threads need, which a static host cannot set, and keeps the site offline.
//
// All files of a deployment but its page lie in a folder named after their content. Each such
// build has its own cache, so builds never mix, and this script need not change with them.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;

/** Starts the name of each cache. The number is the version of their layout. */
const PREFIX = "otulab 1 ";
/** Holds the page of the last build that was cached whole. */
const PAGE_CACHE = PREFIX + scope;
/** How long a slow network may keep a cached page waiting. */
const PATIENCE_MS = 3000;
/** The waits before a download for the cache is tried again, on a network that drops out. */
const RETRIES_MS = [1000, 5000, 20_000];

/**
 * The downloads that a page is waiting for.
 *
 * @type {Set<Promise<unknown>>}
 */
const awaited = new Set();
/** @type {() => void} */
const ignore = () => undefined;
/** The latest download for the cache. If it is stopped, it starts again later. */
let background = { address: "", controller: new AbortController(), done: Promise.resolve() };

/** @type {(address: string) => string | undefined} */
function buildOf(address) {
  const folder = address.startsWith(scope) && /^build-\w+\//.exec(address.slice(scope.length));
  return folder ? scope + folder[0] : undefined;
}

/** @type {(response: Response) => Response} */
function isolate(response) {
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  headers.set("Cross-Origin-Resource-Policy", "cross-origin");
  return new Response(response.body, { status: response.status, headers });
}

/** @type {(address: string, cacheName: string) => Promise<Response | undefined>} */
const cached = (address, cacheName) =>
  caches.match(address, { cacheName, ignoreVary: true }).catch(() => undefined);

/**
 * The newest page if the network gives it in time, else the cached one.
 *
 * @type {(request: Request) => Promise<Response>}
 */
async function page(request) {
  const fresh = fetch(new Request(request, { cache: "no-cache" }));
  const kept = await cached(scope, PAGE_CACHE);
  if (!kept) return fresh;
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS, kept);
    fresh.then(
      (response) => resolve(response.status < 400 ? response : kept),
      () => resolve(kept),
    );
  });
}

/**
 * A file of a build never changes, so any copy will do. But the browser may hold an error instead.
 *
 * @type {(address: string, signal?: AbortSignal) => Promise<Response>}
 */
async function download(address, signal) {
  const response = await fetch(address, { cache: "force-cache", signal: signal ?? null });
  return response.ok ? response : fetch(address, { cache: "reload", signal: signal ?? null });
}

/** @type {(event: FetchEvent, build: string) => Promise<Response>} */
async function file(event, build) {
  const address = event.request.url;
  if (background.address === address) await background.done;
  const kept = await cached(address, PREFIX + build);
  if (kept) return kept;
  const response = download(address);
  const store = async (/** @type {Response} */ copy) =>
    copy.ok && (await caches.open(PREFIX + build)).put(address, copy);
  const stored = response.then((it) => store(it.clone())).catch(() => undefined);
  awaited.add(stored);
  background.controller.abort();
  event.waitUntil(stored.then(() => awaited.delete(stored)));
  return response;
}

/**
 * Puts a file in the cache while no page waits for another, which on a slow line must go first.
 *
 * @type {(address: string, cache: Cache) => Promise<Response>}
 */
async function whenIdle(address, cache) {
  while (awaited.size > 0) await Promise.all(awaited);
  const controller = new AbortController();
  const work = async () => {
    const kept = await cache.match(address, { ignoreVary: true });
    const response = kept ?? (await download(address, controller.signal));
    if (!response.ok) throw new Error(`${address}: ${response.status}`);
    if (!kept) await cache.put(address, response.clone());
    return response;
  };
  const response = work();
  background = { address, controller, done: response.then(ignore, ignore) };
  return response.catch((/** @type {unknown} */ error) =>
    controller.signal.aborted ? whenIdle(address, cache) : Promise.reject(error),
  );
}

/**
 * Caches a build whole, makes it the offline one, and deletes the builds that no page is using.
 * If a file cannot be had, the earlier build stays, and the next visit goes on from there.
 *
 * @type {(build: string) => Promise<void>}
 */
async function keep(build) {
  const cache = await caches.open(PREFIX + build);
  /** @type {(name: string, waits?: number[]) => Promise<Response>} */
  const ensure = async (name, [wait, ...waits] = RETRIES_MS) => {
    const address = build + name.split("/").map(encodeURIComponent).join("/");
    try {
      return await whenIdle(address, cache);
    } catch (error) {
      if (!wait) throw error;
      await new Promise((resolve) => setTimeout(resolve, wait));
      return ensure(name, waits);
    }
  };
  const names = await (await ensure("files.txt")).text();
  for (const name of names.trim().split("\n")) await ensure(name);
  await (await caches.open(PAGE_CACHE)).put(scope, await ensure("page.html"));

  const { held = [] } = await navigator.locks.query();
  const used = new Set([build, ...held.map((lock) => lock.name)]);
  for (const name of await caches.keys()) {
    const other = name.startsWith(PREFIX) && buildOf(name.slice(PREFIX.length));
    if (other && !used.has(other)) await caches.delete(name);
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("message", (event) => {
  const build = buildOf(String(event.data));
  if (build) event.waitUntil(keep(build));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const build = buildOf(request.url);
  if (build) {
    event.respondWith(file(event, build).then(isolate));
  } else if ([scope, `${scope}index.html`].includes(request.url.split(/[?#]/)[0])) {
    event.respondWith(page(request).then(isolate));
  }
});
