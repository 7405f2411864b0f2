// A made-up study of 5,000 ASVs in 200 samples: its view after the analysis, and the slider.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { analysed, choose } from "../../../tests/browser/support/app.js";
import { settled } from "../../../tests/browser/support/views.js";
import { dice, distinct, example, sample, save } from "./fasta.js";
import { arrive, commandLine, median, withTab } from "./measure.js";
import { slide } from "./page.js";
import { cost, figure, head, row } from "./report.js";

/**
 * The V4 of type strains, each in a fifth of the samples, or in three fifths of one group's.
 *
 * @param {import("./main.js").Bench} bench
 */
function study(bench) {
  const asvs = sample(distinct(example(bench, "type-strains", "v4")), 5000).map(
    ({ letters }, at) => ({
      header: `ASV${at}`,
      letters,
    }),
  );
  const [names, draw] = [Array.from({ length: 200 }, (_, at) => `s${at}`), dice()];
  /** @type {(asv: number) => number[]} */
  const counts = (asv) =>
    names.map((_, at) => (draw(5) < (at % 4 === asv % 4 ? 3 : 1) ? 1 + draw(60) : 0));
  const tables = {
    "counts.tsv": [["id", ...names], ...asvs.map(({ header }, at) => [header, ...counts(at)])],
    "metadata.tsv": [["sample", "site"], ...names.map((name, at) => [name, `site${at % 4}`])],
  };
  const files = Object.entries(tables).map(([name, rows]) => {
    writeFileSync(join(bench.folder, name), rows.map((it) => `${it.join("\t")}\n`).join(""));
    return join(bench.folder, name);
  });
  return [save(bench, "asvs.fasta", asvs), ...files];
}

/** In the page: the seconds from the end of the last analysis until the finding is on screen. */
function sinceAnalysis() {
  const analysis = performance.getEntriesByName("analysis").at(-1);
  const isShown = document
    .querySelector('.finding[aria-busy="false"]')
    ?.textContent?.includes("a sample loses");
  return isShown && analysis && (performance.now() - analysis.startTime - analysis.duration) / 1000;
}

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  const files = study(bench);
  head("View, after the analysis", "Slider", "Command line, with the analysis");
  await withTab(async (page, site) => {
    await arrive(bench, page, site, "view=diversity");
    await analysed(page, () => choose(page, files));
    const seconds = Number(await (await page.waitForFunction(sinceAnalysis)).jsonValue());
    await settled(page);
    const times = await page.evaluate(slide);
    const [typical, worst] = [median(times), Math.max(...times)].map(Math.round);
    row(
      `${figure(seconds)} s`,
      `${typical} ms, at worst ${worst} ms`,
      cost(commandLine(bench, "samples", ...files)),
    );
  });
}
