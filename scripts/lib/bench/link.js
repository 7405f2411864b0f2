// A first visit through a link to a user's 700 ASVs, on a line of 10 Mbit/s.

import { cpSync } from "node:fs";

import { distinct, example, sample, save } from "./fasta.js";
import { median, withTab } from "./measure.js";
import { figure, head, row } from "./report.js";

const BYTES_PER_SECOND = 10_000_000 / 8;

/** @type {(bench: import("./main.js").Bench) => Promise<number[]>} */
const visit = (bench) =>
  withTab(async (page, site) => {
    cpSync(site.root, bench.folder, { recursive: true });
    Object.assign(site, { root: bench.folder, bytesPerSecond: BYTES_PER_SECOND });
    const start = performance.now();
    await page.goto(`${site.url}?threads=${bench.threads}&data=${site.url}asvs.fasta`, {
      waitUntil: "commit",
    });
    const seconds = [];
    for (const text of [/\d OTUs/, /about [\d,]+ species/]) {
      await page.locator(".finding").filter({ hasText: text }).waitFor();
      seconds.push((performance.now() - start) / 1000);
    }
    return seconds;
  });

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  const asvs = sample(distinct(example(bench, "grassland", "v4")), 700);
  save(
    bench,
    "asvs.fasta",
    asvs.map(({ letters }, at) => ({ header: `ASV${at}`, letters })),
  );
  /** @type {number[][]} */
  const visits = [];
  while (visits.length < bench.runs) visits.push(await visit(bench));
  head("Until the OTUs", "Until the species");
  row(...[0, 1].map((step) => `${figure(median(visits.map((seconds) => seconds[step])))} s`));
}
