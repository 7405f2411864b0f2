// Every command and view, on type strains and on ten times as many.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { analysed, choose } from "../../../tests/browser/support/app.js";
import { everyView, settled } from "../../../tests/browser/support/views.js";
import { dice, distinct, example, sample, save, variants } from "./fasta.js";
import { arrive, commandLine, withTab } from "./measure.js";
import { figure, head, row } from "./report.js";

/**
 * @typedef {import("./main.js").Bench} Bench
 * @typedef {import("./fasta.js").Entry} Entry
 */

const SIZES = [500, 5000];
/** The commands for each input. */
const COMMANDS = {
  genes:
    "inspect cluster sweep optimum conspecific triplets confusion tree algorithms outliers species " +
    "variation genera regions gap resample diversity nast pairs report",
  asvs: "identify isolates advise optimum conspecific report",
  reads: "denoise uparse table mock",
};

/**
 * Reads of a community with a long tail, 50 for each member. A third have errors, and one in 20 is a chimera.
 *
 * @type {(bench: Bench, members: Entry[]) => string}
 */
function reads({ folder }, members) {
  const draw = dice();
  const pick = () => members[draw(1 + draw(members.length))];
  const clean = Array.from({ length: 50 * members.length }, pick);
  const noisy = variants(clean, Math.floor(clean.length / 2), 0.01);
  const chimeras = members.flatMap(() => {
    const cut = 50 + draw(150);
    return Array(2).fill({ letters: pick().letters.slice(0, cut) + pick().letters.slice(cut) });
  });
  const lines = [...clean, ...noisy, ...chimeras].map(
    ({ letters }, at) => `@r${at}\n${letters}\n+\n${"I".repeat(letters.length)}\n`,
  );
  writeFileSync(join(folder, "reads.fastq"), lines.join(""));
  return join(folder, "reads.fastq");
}

/** @type {(bench: Bench, file: string) => Promise<[string, number][]>} */
const views = (bench, file) =>
  withTab(async (page, site) => {
    await arrive(bench, page, site);
    await analysed(page, () => choose(page, file));
    await settled(page);
    const times = /** @type {[string, number][]} */ ([]);
    let start = performance.now();
    for await (const view of everyView(page)) {
      await settled(page);
      times.push([view, (performance.now() - start) / 1000]);
      start = performance.now();
    }
    return times;
  });

/** @param {Bench} bench */
export async function run(bench) {
  const strains = example(bench, "type-strains");
  const v4 = distinct(example(bench, "type-strains", "v4")).filter((it) =>
    /^[ACGT]+$/.test(it.letters),
  );
  const seconds = /** @type {Map<string, number[]>} */ (new Map());
  /** @type {(name: string, taken: number) => void} */
  const note = (name, taken) => void seconds.set(name, [...(seconds.get(name) ?? []), taken]);
  for (const size of SIZES) {
    const asvs = sample(v4, size).map(({ letters }, at) => ({ header: `ASV${at}`, letters }));
    const members = asvs.slice(0, 0.4 * size);
    const files = {
      genes: save(bench, "genes.fasta", sample(strains, size)),
      asvs: save(bench, "asvs.fasta", asvs),
      reads: reads(bench, members),
    };
    const truth = `--truth=${save(bench, "truth.fasta", members)}`;
    for (const kind of /** @type {const} */ (["genes", "asvs", "reads"])) {
      for (const command of COMMANDS[kind].split(" ")) {
        const cost = commandLine(
          bench,
          command,
          files[kind],
          ...(command === "mock" ? [truth] : []),
        );
        note(`\`${command}\`, ${kind}`, cost.seconds);
      }
      for (const [view, taken] of await views(bench, files[kind]))
        note(`View \`${view}\`, ${kind}`, taken);
    }
  }
  head("Work", ...SIZES.map((size) => `${figure(size)} strains`));
  for (const [name, taken] of seconds) row(name, ...taken.map((it) => `${figure(it)} s`));
}
