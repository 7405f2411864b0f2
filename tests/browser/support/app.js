// Opens the built site in Chromium, as a visitor does.

import assert from "node:assert/strict";
import { after } from "node:test";

import { launchChromium } from "./browsers.js";
import { serve } from "./server.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").BrowserContextOptions} Options
 *
 * @typedef {object} Visitor A browser profile that has never seen the site, with a host of its own.
 * @property {import("./server.js").Site} site
 * @property {import("playwright-core").BrowserContext} context
 * @property {string[]} errors Uncaught errors of its pages. Any that are left fail the test.
 * @property {(query?: string) => Promise<Page>} open Opens a tab, and waits until the app has started.
 */

/** A busy machine may be many times slower than an idle one. */
export const PATIENCE_MS = Number(process.env.OTULAB_PATIENCE_MS ?? 120_000);

/**
 * Waits until `<main>` is in a state.
 *
 * @param {Page} page
 * @param {"idle" | "running" | "done" | "error"} state
 */
export const reach = (page, state) =>
  page.locator(`main[data-state="${state}"]`).waitFor({ state: "attached" });

/**
 * The durations of the page's measures of one name, in milliseconds, the latest last.
 *
 * @param {Page} page
 * @param {"analysis" | "identities"} name
 */
export const measures = (page, name) =>
  page.evaluate((name) => performance.getEntriesByName(name).map((entry) => entry.duration), name);

/**
 * Does something that starts an analysis, and waits until its result is on screen.
 *
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function analysed(page, action) {
  const { length } = await measures(page, "analysis");
  await action();
  await page.waitForFunction((seen) => performance.getEntriesByName("analysis")[seen], length);
  await reach(page, "done");
}

/**
 * Gives the page files: by path, or one by name and content.
 *
 * @param {Page} page
 * @param {string | string[] | { name: string, text: string }} files
 */
export function choose(page, files) {
  /** @type {(file: any) => any} */
  const asGiven = (file) =>
    typeof file === "object" && "text" in file
      ? { name: file.name, mimeType: "text/plain", buffer: Buffer.from(file.text) }
      : file;
  const given = Array.isArray(files) ? files.map(asGiven) : asGiven(files);
  return page.locator('input[type="file"]').first().setInputFiles(given);
}

/**
 * Starts Chromium for the tests of a file, and gives a function that makes a visitor for one test.
 * Pass that `{ serviceWorkers: "block" }` for a page without isolation, and so without threads.
 *
 * @param {string[]} args
 * @returns {Promise<(test: import("node:test").TestContext, options?: Options) => Promise<Visitor>>}
 */
export async function visitors(args = []) {
  const browser = await launchChromium(args);
  after(() => browser.close());

  return async (test, options) => {
    const site = await serve();
    const context = await browser.newContext(options);
    if (options?.serviceWorkers === "block") {
      // A browser that forbids service workers refuses at once. Playwright would keep the page waiting.
      await context.addInitScript(() => {
        if (navigator.serviceWorker)
          navigator.serviceWorker.register = () => Promise.reject(new Error("Forbidden"));
      });
    }
    context.setDefaultTimeout(PATIENCE_MS);
    /** @type {string[]} */
    const errors = [];
    context.on("weberror", (event) => errors.push(String(event.error())));
    test.after(async () => {
      await context.close();
      await site.close();
      assert.deepEqual(errors, []);
    });

    const open = async (query = "") => {
      const page = await context.newPage();
      await page.goto(site.url + query, { waitUntil: "commit" });
      await page.locator("main[data-state]").waitFor({ state: "attached" });
      return page;
    };
    return { site, context, errors, open };
  };
}
