// Adds the headers that threads need, which a static host cannot set, and makes the site work offline.
//
// Apart from the page, all files of a build are in a folder that is named after their checksum. Each
// build has its own cache, so builds never mix, and this script need not change between builds.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;

/** The start of each cache's name. The number is the version of the caches' layout. */
const PREFIX = "otulab 1 ";
/** Holds the page of the last build that was cached completely. */
const PAGE_CACHE = PREFIX + scope;
/** How long to wait for a slow network before serving the cached page. */
const PATIENCE_MS = 3000;
/** The delays before each retry of a download for the cache, in case the network drops out. */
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
 * Serves the newest page if the network delivers it in time, and otherwise the cached page.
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
 * A build's files never change, so any cached copy will do. If the browser cached an error, fetch again.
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
 * Caches a file, but only while no page is waiting for a download. On a slow network, the page must go first.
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
 * Caches a whole build, makes it the offline build, and deletes the builds that no page is using.
 * If a download fails, the earlier build stays, and the next visit continues where this one stopped.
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
