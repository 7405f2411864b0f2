// The whole analysis, against the bare edit distances of a native library.

import { join } from "node:path";

import { distinct, example, paperSized, prepared, sample, save } from "./fasta.js";
import { browser, commandLine, compare, native } from "./measure.js";
import { cost, figure, head, ratio, row } from "./report.js";

const SCRIPT = join(import.meta.dirname, "edit_distances.py");

/**
 * RapidFuzz is handed the distinct sequences, and its time leaves out starting and reading.
 *
 * @param {import("./main.js").Bench} bench
 */
export async function run(bench) {
  head("Data", "Floor", "RapidFuzz", "Browser", "Ratio", "Command line", "Ratio");
  const genomes = prepared(bench);
  /** @type {[string, import("./fasta.js").Entry[], number, number][]} */
  const inputs = [
    [`${figure(genomes.length)} records`, genomes, 96, 60],
    ["The paper's size", paperSized(bench), 96, 60],
    ["1,500 varied genes", sample(distinct(example(bench, "genomes")), 1500), 90, 150],
  ];
  for (const [name, entries, floor, cutoff] of inputs) {
    const file = save(bench, "all.fasta", entries);
    const options = [save(bench, "distinct.fasta", distinct(entries)), cutoff, bench.threads];
    const [peer, ...ours] = await compare(bench, [
      () => {
        const run = native(bench, "python3", SCRIPT, ...options.map(String));
        return { ...run, seconds: Number(run.output) };
      },
      () => browser(bench, file, floor === 96 ? "" : `floor=${floor}`),
      () => commandLine(bench, "sweep", file, `--floor=${floor}`),
    ]);
    const cells = ours.flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]);
    row(name, `${floor}%`, cost(peer), ...cells);
  }
}
