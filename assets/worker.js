// Loads the worker's WebAssembly, with a pool of threads if it can, and passes messages to it.
//
// The page sends its `Start` and then one `Request` at a time. It gets back bytes, which are a
// `Notice` of `src/engine`, or a string, which says why the worker could not start.

/**
 * @typedef {{ threads: number, control: string }} Start
 * @typedef {{ id: number, names: string[], blobs: Blob[] }} Files
 * @typedef {{ bytes: Uint8Array, token: string, files?: Files }} Request
 *
 * @typedef {object} Delivery
 * @property {(name: string, bytes: Uint8Array) => void} add
 * @property {(id: number) => void} finish
 *
 * @typedef {object} Engine What `src/bin/worker` exports.
 * @property {(options: { memory: WebAssembly.Memory }) => Promise<unknown>} default
 * @property {(threads: number) => Promise<void>} initThreadPool
 * @property {() => void} start
 * @property {new () => Delivery} Delivery
 * @property {(request: Uint8Array) => void} respond
 * @property {() => void} reportCrash
 */

/** The thread pool has no timeout of its own, and does not notice a thread that fails to load. */
const POOL_TIMEOUT_MS = 8000;

/** The memory at the start, in pages of 64 KiB. It must hold the module's data and its stack. */
const INITIAL_PAGES = 64;
/** The limits to ask for in turn, from 4 GiB to 256 MiB. iOS refuses the larger ones. */
const MAXIMUM_PAGES = [65536, 32768, 16384, 8192, 4096];

/**
 * Reserves the largest shared memory that the browser grants. A page that is not isolated may have
 * shared memory too, but cannot pass it to other threads.
 *
 * @type {(limits: number[]) => WebAssembly.Memory}
 */
function reserveMemory([maximum, ...smaller]) {
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
  } catch (error) {
    if (smaller.length === 0) throw error;
    return reserveMemory(smaller);
  }
}

/** @type {(threads: number) => Promise<Engine>} */
async function load(threads) {
  /** @type {Engine} */
  const engine = await import(new URL("engine/worker.js", import.meta.url).href);
  await engine.default({ memory: reserveMemory(MAXIMUM_PAGES) });
  if (threads > 1) {
    await new Promise((resolve, reject) => {
      engine.initThreadPool(threads).then(resolve, reject);
      setTimeout(reject, POOL_TIMEOUT_MS, new Error("The pool did not start in time."));
    }).catch((error) => console.warn("OTU Lab runs on one thread.", error));
  }
  return engine;
}

/**
 * A busy worker reads no messages, and without isolation it shares no memory with the page. But it can
 * still read a `blob:` address. So each request has such an address, its token, which the page revokes to cancel.
 *
 * @type {(address: string) => boolean}
 */
function isLive(address) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @type {(engine: Engine, files: Files) => Promise<void>} */
async function deliver(engine, { id, names, blobs }) {
  const delivery = new engine.Delivery();
  for (const [index, blob] of blobs.entries()) {
    delivery.add(names[index], new Uint8Array(await blob.arrayBuffer()));
  }
  delivery.finish(id);
}

/** @param {MessageEvent<Start>} event */
self.onmessage = ({ data: { threads, control } }) => {
  let token = control;
  const host = {
    /** @type {(notice: Uint8Array<ArrayBuffer>) => void} */
    post: (notice) => self.postMessage(notice, [notice.buffer]),
    // The control address is never revoked. If the browser cannot read that either, nothing was cancelled.
    isCancelled: () => !isLive(token) && isLive(control),
  };
  Object.assign(self, { host });

  const loading = load(threads);
  loading.then((engine) => engine.start()).catch((error) => self.postMessage(String(error)));

  /** @param {MessageEvent<Request>} event */
  self.onmessage = async ({ data: request }) => {
    const engine = await loading;
    try {
      token = request.token;
      if (request.files) await deliver(engine, request.files);
      engine.respond(request.bytes);
    } catch (error) {
      console.error(error);
      try {
        engine.reportCrash();
      } catch {
        // The page treats an uncaught error as a crash.
        self.reportError(error);
      }
    }
  };
};
