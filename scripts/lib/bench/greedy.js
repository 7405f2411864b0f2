// Greedy clustering at one threshold, against VSEARCH.

import { distinct, example, sample, save, variants } from "./fasta.js";
import { commandLine, compare, native } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  const v4 = distinct(example(bench, "type-strains", "v4"));
  /** @type {[string, import("./fasta.js").Entry[], number][]} */
  const inputs = [
    ["29,000 variants of one V4", variants(v4.slice(0, 1), 29_000, 0.02), 97],
    ["20,000 ASVs", variants(v4, 20_000, 0.02), 95],
    ["1,000 genes", sample(distinct(example(bench, "genomes")), 1000), 90],
  ];
  head("Sequences", "Threshold", "VSEARCH", "`agc`", "Ratio", "`dgc`", "Ratio");
  for (const [name, entries, threshold] of inputs) {
    const file = save(bench, "greedy.fasta", entries);
    const options = `--id ${threshold / 100} --uc /dev/null --threads ${bench.threads}`;
    /** @type {(method: string) => () => import("./measure.js").Cost} */
    const own = (method) => () =>
      commandLine(bench, "cluster", file, `--method=${method}`, `--threshold=${threshold}`);
    const [peer, ...ours] = await compare(bench, [
      () => native(bench, "vsearch", "--cluster_size", file, ...options.split(" ")),
      own("agc"),
      own("dgc"),
    ]);
    const cells = ours.flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]);
    row(name, `${threshold}%`, cost(peer), ...cells);
  }
}
