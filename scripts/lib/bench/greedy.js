// Greedy clustering at one threshold, against VSEARCH.

import { distinct, example, sample, save, variants } from "./fasta.js";
import { commandLine, compare, native } from "./measure.js";
import { givenReads, simulate } from "./reads.js";
import { cost, figure, head, ratio, row } from "./report.js";

/**
 * The distinct merged reads of some pairs of files, unfiltered, with their sizes.
 *
 * @type {(bench: import("./main.js").Bench, files: string[]) => import("./fasta.js").Entry[]}
 */
function merged(bench, files) {
  const sizes = /** @type {Map<string, number>} */ (new Map());
  for (let at = 0; at < files.length; at += 2) {
    const pair = ["--fastq_mergepairs", files[at], "--reverse", files[at + 1]];
    const { output } = native(bench, "vsearch", ...pair, "--fastaout", "-", "--fasta_width", "0");
    for (const letters of output.match(/^[A-Z]+$/gm) ?? []) {
      sizes.set(letters, (sizes.get(letters) ?? 0) + 1);
    }
  }
  return [...sizes].map(([letters, size], at) => ({ header: `u${at};size=${size}`, letters }));
}

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  const v4 = distinct(example(bench, "type-strains", "v4"));
  /** @type {[string, import("./fasta.js").Entry[], number][]} */
  const inputs = [
    ["29,000 variants of one V4", variants(v4.slice(0, 1), 29_000, 0.02), 97],
    ["20,000 ASVs", variants(v4, 20_000, 0.02), 95],
    ["1,000 genes", sample(distinct(example(bench, "genomes")), 1000), 90],
  ];
  /** @type {[string, string[]][]} */
  const runs = [["a simulated run", simulate(bench, 2, 25_000)], ...givenReads()];
  for (const [name, files] of runs) {
    const reads = merged(bench, files);
    inputs.push([`${figure(reads.length)} distinct reads of ${name}`, reads, 97]);
  }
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
