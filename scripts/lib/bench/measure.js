// Times programs and the page, and sums up repeated runs.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { analysed, choose, measures, reach } from "../../../tests/browser/support/app.js";
import { launchChromium } from "../../../tests/browser/support/browsers.js";
import { serve } from "../../../tests/browser/support/server.js";
import { follow, settled } from "../../../tests/browser/support/views.js";

/**
 * @typedef {import("./main.js").Bench} Bench
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("../../../tests/browser/support/server.js").Site} Site
 *
 * @typedef {object} Cost
 * @property {number} seconds For all the work.
 * @property {number} identities The seconds of it that found identities, where that is known.
 * @property {number} megabytes Peak resident memory.
 */

export const OTULAB = process.env.OTULAB ?? "otulab";
/** Time for a browser to finish starting, compiling and caching. */
export const SETTLE_MS = 2000;
/** Work that has taken this long in all is not run again. */
const ENOUGH_SECONDS = 300;

/**
 * Runs a program in the scratch folder.
 *
 * @type {(bench: Bench, ...command: string[]) => Cost & { output: string }}
 */
export function native({ folder }, ...command) {
  const [report, start] = [join(folder, "memory"), performance.now()];
  const { status, stdout, stderr } = spawnSync(
    "/usr/bin/time",
    ["--format=%M", `--output=${report}`, ...command],
    { cwd: folder, encoding: "utf8", maxBuffer: 1 << 29 },
  );
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")}\n${stdout.slice(-2000)}${stderr}`);
  const identities = Number(/^identities\t(.*)$/m.exec(stderr)?.[1] ?? seconds);
  const megabytes = Number(readFileSync(report, "utf8")) / 1024;
  return { seconds, identities, megabytes, output: stdout };
}

/**
 * The costs of steps that follow each other, as one.
 *
 * @type {(steps: Cost[]) => Cost}
 */
export const total = (steps) => ({
  seconds: steps.reduce((sum, step) => sum + step.seconds, 0),
  identities: steps.reduce((sum, step) => sum + step.identities, 0),
  megabytes: Math.max(...steps.map((step) => step.megabytes)),
});

/** @type {(bench: Bench, ...args: string[]) => Cost & { output: string }} */
export const commandLine = (bench, ...args) =>
  native(bench, OTULAB, ...args, "--timings", `--threads=${bench.threads}`);

/**
 * Gives `use` an empty tab of a new browser, and a way to ask for the tab's peak memory.
 *
 * @template T
 * @param {(page: Page, site: Site, megabytes: () => Promise<number>) => Promise<T>} use
 */
export async function withTab(use) {
  const [site, browser] = [await serve(), await launchChromium()];
  const megabytes = async () => {
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const peaks = processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
    return Math.max(...peaks.map(Number)) / 1024;
  };
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(3_600_000);
    return await use(page, site, megabytes);
  } finally {
    await browser.close();
    await site.close();
  }
}

/**
 * Opens the site as a visitor does, and waits until the worker has loaded behind the first example.
 *
 * @type {(bench: Bench, page: Page, site: Site, query?: string) => Promise<void>}
 */
export async function arrive({ threads }, page, site, query = "") {
  await page.goto(`${site.url}?threads=${threads}&${query}`, { waitUntil: "commit" });
  await reach(page, "done");
  // The precomputed result needs no worker, so `done` does not say that there is one.
  if (page.workers().length === 0) await page.waitForEvent("worker");
  await page.locator(`main[data-threads="${threads}"]`).waitFor({ timeout: 1000 });
  await sleep(SETTLE_MS);
}

/**
 * The page's own measures of its analysis of some files, in a new browser. New files start from the
 * default settings, so any others are a second analysis, which has the files read already.
 *
 * @type {(bench: Bench, files: string | string[], query?: string) => Promise<Cost>}
 */
export const browser = (bench, files, query) =>
  withTab(async (page, site, megabytes) => {
    await arrive(bench, page, site);
    await analysed(page, () => choose(page, files));
    if (query) await analysed(page, () => follow(page, query));
    /** @type {(name: "analysis" | "identities") => Promise<number>} */
    const last = async (name) => Number((await measures(page, name)).at(-1)) / 1000;
    return {
      seconds: await last("analysis"),
      identities: await last("identities"),
      megabytes: await megabytes(),
    };
  });

/**
 * In the page: the seconds from the next choice of files until a table has a row `s0`.
 *
 * @param {string} table
 */
function stopwatch(table) {
  const seconds = new Promise((resolve) => {
    let start = 0;
    addEventListener("change", () => (start = performance.now()), { capture: true, once: true });
    new MutationObserver(() => {
      const first = document.querySelector(`${table}[aria-busy="false"] td`);
      if (first?.textContent === "s0") resolve((performance.now() - start) / 1000);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  return { seconds };
}

/**
 * From the choice of files until a table lists them, in a tab where it has listed other data. That
 * includes their OTUs, which the page makes first.
 *
 * @type {(bench: Bench, query: string, table: string, files: string | string[]) => Promise<Cost>}
 */
export const untilListed = (bench, query, table, files) =>
  withTab(async (page, site, megabytes) => {
    await arrive(bench, page, site, query);
    await page.locator(`${table} td`).first().waitFor();
    await settled(page);
    const watch = await page.evaluateHandle(stopwatch, table);
    await choose(page, files);
    const seconds = Number(await watch.evaluate((it) => it.seconds));
    return { seconds, identities: seconds, megabytes: await megabytes() };
  });

/** @type {(values: number[]) => number} */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs the jobs in turn, so that all meet the same noise, and gives each one's median cost.
 *
 * @type {(bench: Bench, jobs: (() => Cost | Promise<Cost>)[]) => Promise<Cost[]>}
 */
export async function compare({ runs }, jobs) {
  const costs = jobs.map(() => /** @type {Cost[]} */ ([]));
  for (let run = 0; run < runs; run++) {
    for (const [index, job] of jobs.entries()) {
      if (total(costs[index]).seconds < ENOUGH_SECONDS) costs[index].push(await job());
    }
  }
  return costs.map((all) => ({
    seconds: median(all.map((cost) => cost.seconds)),
    identities: median(all.map((cost) => cost.identities)),
    megabytes: median(all.map((cost) => cost.megabytes)),
  }));
}
