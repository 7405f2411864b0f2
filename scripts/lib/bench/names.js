// Naming sequences by the type strains, against VSEARCH; and one pair on the command line.

import { basename, join } from "node:path";

import { PROJECT } from "../../../tests/browser/support/server.js";
import { example, prepared, save } from "./fasta.js";
import { commandLine, compare, native, untilListed } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @typedef {import("./main.js").Bench} Bench */

const EXAMPLES = join(PROJECT, "assets/examples");

/**
 * VSEARCH accepts any hit that OTU Lab would name, so it stops at its first 20 alignments. Its time
 * and the command line's include reading and indexing the reference.
 *
 * @param {Bench} bench
 */
export async function run(bench) {
  const database = save(bench, "reference.fasta", example(bench, "type-strains"));
  /** @type {(file: string) => import("./fasta.js").Entry[]} */
  const unlabelled = (file) =>
    prepared({ ...bench, file }).map(({ letters }, at) => ({ header: `s${at}`, letters }));
  const isolates = join(EXAMPLES, "isolates.fasta");
  const options = `--id 0.75 --maxaccepts 20 --blast6out /dev/null --threads ${bench.threads}`;

  head("File", "Sequences", "VSEARCH", "Browser", "Ratio", "Command line", "Ratio");
  for (const given of bench.isFileGiven ? [isolates, bench.file] : [isolates]) {
    const entries = unlabelled(given);
    const file = save(bench, "queries.fasta", entries);
    const search = ["--usearch_global", file, "--db", database, ...options.split(" ")];
    const [peer, page, own] = await compare(bench, [
      () => native(bench, "vsearch", ...search),
      () => untilListed(bench, "example=twelve&view=names", "#names-list", file),
      () => commandLine(bench, "identify", file),
    ]);
    const ours = [page, own].flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]);
    row(basename(given), entries.length, cost(peer), ...ours);
  }

  const two = save(bench, "two.fasta", unlabelled(isolates).slice(0, 2));
  const [pair] = await compare(bench, [() => commandLine(bench, "compare", two)]);
  console.log(`\n\`otulab compare\` on two whole genes: ${cost(pair)}`);
}
