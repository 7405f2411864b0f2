// Keeps the user's files across a reload, and only for as long as the tab is open.
//
// The bytes are in a cache that is named after the tab, and the list of files is in the tab's session
// storage. Each open tab holds a lock on its cache, and every visit deletes the caches that no tab has locked.

const PREFIX = "otulab files ";
const TAB = `${PREFIX}tab`;
const LIST = `${PREFIX}1`;

/** @type {Map<number, Blob>} */
const blobs = new Map();
/** The keys of the files that have been written to the cache, or are being written. */
const written = new Set();
let unsaved = 0;
let name = PREFIX + Math.random().toString(36).slice(2);

/** @type {() => Promise<void>} */
async function deleteOthers() {
  const { held = [] } = await navigator.locks.query();
  const used = new Set([name, ...held.map((lock) => lock.name)]);
  for (const other of await caches.keys()) {
    if (other.startsWith(PREFIX) && !used.has(other)) await caches.delete(other);
  }
}

/**
 * Loads the files that this tab had before a reload.
 *
 * @type {() => Promise<void>}
 */
export async function restore() {
  const earlier = sessionStorage.getItem(TAB);
  name = earlier ?? name;
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  deleteOthers().catch(() => {});
  if (!earlier) return;
  const cache = await caches.open(name);
  for (const request of await cache.keys()) {
    const [key, response] = [Number(request.url.split("/").pop()), await cache.match(request)];
    if (response) blobs.set(key, await response.blob());
    written.add(key);
  }
}

/** @type {(work: () => Promise<unknown>) => void} */
function tryTo(work) {
  unsaved++;
  work().then(
    () => unsaved--,
    (error) => console.warn("OTU Lab cannot keep the files across a reload.", error),
  );
}

/** What `src/bin/app/state/data/stash.rs` calls. */
export const stash = {
  /** @type {(key: number) => Blob | undefined} */
  get: (key) => blobs.get(key),
  /** @type {(key: number, blob: Blob) => unknown} */
  set: (key, blob) => blobs.set(key, blob),
  /** @type {() => Uint8Array} */
  list() {
    if (blobs.size === 0) return new Uint8Array();
    return Uint8Array.from(atob(sessionStorage.getItem(LIST) ?? ""), (it) => it.charCodeAt(0));
  },
  /**
   * Writes the list and the `kept` files, and frees all others that are not `held`.
   *
   * @type {(list: Uint8Array, kept: Uint32Array, held: Uint32Array) => void}
   */
  save(list, kept, held) {
    const wanted = new Set([...kept, ...held]);
    for (const key of blobs.keys()) if (!wanted.has(key)) blobs.delete(key);
    if (kept.length === 0 && written.size === 0) return;
    const text = btoa(Array.from(list, (byte) => String.fromCharCode(byte)).join(""));
    tryTo(async () => {
      sessionStorage.setItem(TAB, name);
      sessionStorage.setItem(LIST, text);
    });
    for (const key of kept) {
      const blob = blobs.get(key);
      if (written.has(key) || !blob) continue;
      written.add(key);
      tryTo(async () => (await caches.open(name)).put(`/file/${key}`, new Response(blob)));
    }
  },
};

// If the files could not be stored, ask the user before they leave the page.
addEventListener("beforeunload", (event) => unsaved > 0 && event.preventDefault());
