// Runs the site's own worker on the examples, and writes the results that the site ships ready-made.
//
//   node scripts/lib/precompute.js ENGINE_FOLDER OUTPUT_FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, output] = process.argv.slice(2);

Object.assign(globalThis, {
  // The thread pool's script listens for messages as soon as it is loaded.
  self: new EventTarget(),
  host: {
    /** @type {(file: string) => Uint8Array} */
    readAsset: (file) => readFileSync(join("assets", file)),
    /** @type {(name: string, result: Uint8Array) => void} */
    save: (name, result) => writeFileSync(join(output, `${name}.bin`), result),
  },
});

/** @type {{ initSync: (options: { module: Uint8Array }) => unknown, precompute: () => void }} */
const engine = await import(pathToFileURL(resolve(folder, "worker.js")).href);
engine.initSync({ module: readFileSync(join(folder, "worker_bg.wasm")) });
engine.precompute();
