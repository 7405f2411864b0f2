// What a visitor waits for: the first result, the slider, and the main thread during an analysis.

import { setTimeout as sleep } from "node:timers/promises";

import { analysed, choose, reach } from "../../../tests/browser/support/app.js";
import { everyView, settled } from "../../../tests/browser/support/views.js";
import { SETTLE_MS, arrive, median, withTab } from "./measure.js";
import { figure, head, row } from "./report.js";

const firstVisit = () =>
  withTab(async (page, site) => {
    await sleep(SETTLE_MS);
    // The offline cache fills after the first result, and begins with this list.
    const filling = () => site.served.findIndex(({ path }) => path.endsWith("files.txt"));
    const start = performance.now();
    await page.goto(site.url, { waitUntil: "commit" });
    await reach(page, "done");
    const seconds = (performance.now() - start) / 1000;
    const before = filling() < 0 ? site.served : site.served.slice(0, filling());
    return { seconds, bytes: before.reduce((sum, { bytes }) => sum + bytes, 0) };
  });

/** In the page: milliseconds from each move of the slider until all its views are painted. */
export async function slide() {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById("threshold"));
  const task = () => new Promise((resolve) => setTimeout(resolve));
  const times = [];
  for (let tenths = 962; tenths <= 1000; tenths += 2) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const start = performance.now();
    slider.value = String(tenths / 10);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    do await task();
    while (document.querySelector('main [aria-busy="true"]:not([hidden] *)'));
    await new Promise(requestAnimationFrame);
    await task();
    times.push(performance.now() - start);
  }
  return times;
}

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  head("What", "Measured");
  const visits = [];
  while (visits.length < bench.runs) visits.push(await firstVisit());
  row(
    "Downloaded before the first result",
    `${figure(median(visits.map((it) => it.bytes)) / 1000)} kB`,
  );
  row("First result", `${figure(median(visits.map((it) => it.seconds)))} s`);

  await withTab(async (page, site) => {
    await arrive(bench, page, site);
    const tasks = await page.evaluateHandle(() => {
      const durations = /** @type {number[]} */ ([]);
      new PerformanceObserver((list) => {
        durations.push(...list.getEntries().map((entry) => entry.duration));
      }).observe({ type: "longtask" });
      return durations;
    });
    await analysed(page, () => choose(page, bench.file));
    const longest = Math.max(...(await tasks.jsonValue()));
    row("Longest main-thread task of an analysis", longest > 0 ? `${longest} ms` : "under 50 ms");

    for await (const view of everyView(page)) {
      await settled(page);
      if (!(await page.locator("#threshold").isVisible())) continue;
      const times = await page.evaluate(slide);
      const [typical, worst] = [median(times), Math.max(...times)].map(Math.round);
      row(`Slider on \`${view}\``, `${typical} ms, at worst ${worst} ms`);
    }
  });
}
