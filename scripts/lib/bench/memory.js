// Whether a tab grows as it analyses one dataset after another.

import { analysed } from "../../../tests/browser/support/app.js";
import { settled } from "../../../tests/browser/support/views.js";
import { arrive, withTab } from "./measure.js";
import { figure, head, row } from "./report.js";

const VIEWS = ["answer", "species", "otus", "tree"];

/**
 * In the page or the worker: the megabytes of a WebAssembly module that is loaded there.
 *
 * @param {string} address
 * @returns {Promise<number>}
 */
const heap = async (address) =>
  (await (await import(address)).default()).memory.buffer.byteLength / 2 ** 20;

/**
 * In the page: goes to an address as the back button does, without loading the page again.
 *
 * @param {string} query
 */
function go(query) {
  history.pushState(null, "", query);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {import("./main.js").Bench} bench */
export const run = (bench) =>
  withTab(async (page, site, megabytes) => {
    await arrive(bench, page, site);
    head("Analyses", "Worker", "Page", "Peak of the tab");
    for (let seed = 1; seed <= 40; seed++) {
      const query = `?example=genomes&per-species=20&seed=${seed}&view=${VIEWS[seed % VIEWS.length]}`;
      await analysed(page, () => page.evaluate(go, query));
      await settled(page);
      if (seed > 1 && seed % 10 !== 0) continue;
      const worker = page.workers().find((it) => /build-\w+\/worker\.js$/.test(it.url()));
      if (!worker) throw new Error("The page has no worker.");
      const build = new URL(".", worker.url()).href;
      const sizes = [
        await worker.evaluate(heap, `${build}engine/worker.js`),
        await page.evaluate(heap, `${build}app.js`),
        await megabytes(),
      ];
      row(seed, ...sizes.map((size) => `${figure(size)} MB`));
    }
  });
