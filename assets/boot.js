// Starts the page. On a first visit it reloads once, so that the service worker can add the headers that
// threads need.
//
// The reload comes before the app is downloaded, so no file can have been opened by then.

import { restore, stash } from "./stash.js";

const RELOADED = "otulab-reloaded";
const PATIENCE_MS = 3000;
/** How long to wait after the first result before filling the offline cache, so that the worker downloads first. */
const LULL_MS = 1000;
/** The oldest browsers that have every feature the build uses. docs/deploying.md lists those features. */
const BROWSERS = "Chrome 105, Firefox 121, Safari 16.4 or later";
const build = new URL(".", import.meta.url).href;

/** @type {() => Promise<ServiceWorker | null>} */
async function register() {
  await navigator.serviceWorker.register("service-worker.js");
  return (await navigator.serviceWorker.ready).active;
}

/**
 * Whether to reload. The load after such a reload never reloads again, so there can be no loop.
 *
 * @type {(serviceWorker: Promise<ServiceWorker | null>) => Promise<boolean>}
 */
async function needsReload(serviceWorker) {
  const reloaded = sessionStorage.getItem(RELOADED);
  sessionStorage.removeItem(RELOADED);
  // A frame is isolated only if its parent is.
  if (reloaded || crossOriginIsolated || top !== self || navigator.serviceWorker.controller) {
    return false;
  }
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  if (!(await Promise.race([serviceWorker, timeout]))) return false;
  sessionStorage.setItem(RELOADED, "yes");
  return true;
}

/** @type {(serviceWorker: Promise<ServiceWorker | null>) => Promise<void>} */
async function start(serviceWorker) {
  // While a page holds this lock, no later deployment deletes the files of its build.
  navigator.locks?.request(build, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  const keep = async () => (await serviceWorker)?.postMessage(build);
  // An embedded figure should not download every example for offline use.
  if (top === self) {
    addEventListener("otulab-shown", () => setTimeout(keep, LULL_MS), { once: true });
  }

  const message = document.getElementById("boot");
  try {
    // Without :has(), a lesson would silently show its answers before its questions.
    if (!CSS.supports("selector(:has(a))")) throw new Error("This browser lacks :has().");
    /** @type {{ default: () => Promise<unknown> }} */
    const app = await import(`${build}app.js`);
    Object.assign(globalThis, { stash });
    await restore().catch(() => {});
    await app.default();
    message?.remove();
  } catch (error) {
    message?.setAttribute("role", "alert");
    message?.replaceChildren(
      `OTU Lab could not start. Check your connection and reload. OTU Lab needs ${BROWSERS}. (${error})`,
    );
  }
}

// Service workers and storage may be missing or forbidden. Then the app runs on one thread.
const serviceWorker = register().catch(() => null);
if (await needsReload(serviceWorker).catch(() => false)) {
  location.reload();
} else {
  await start(serviceWorker);
}
