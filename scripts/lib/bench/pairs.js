// Every pair aligned, against VSEARCH. At a floor of 70% no bound can skip a pair of 16S genes.

import { distinct, prepared, sample, save } from "./fasta.js";
import { browser, commandLine, compare, native } from "./measure.js";
import { figure, head, ratio, row } from "./report.js";

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  head("Region", "Sequences", "VSEARCH", "Browser", "Ratio", "Command line", "Ratio");
  for (const [region, most] of Object.entries({ whole: 200, v4: 2000 })) {
    const entries = sample(distinct(prepared(bench, region)), most);
    const file = save(bench, "pairs.fasta", entries);
    const options = `--id 0.7 --userfields id --userout /dev/null --threads ${bench.threads}`;
    const [peer, page, own] = await compare(bench, [
      () => native(bench, "vsearch", "--allpairs_global", file, ...options.split(" ")),
      () => browser(bench, file, "floor=70"),
      () => commandLine(bench, "cluster", file, "--floor=70"),
    ]);
    const pairs = (entries.length * (entries.length - 1)) / 2;
    /** @type {(cost: import("./measure.js").Cost) => string} */
    const speed = (it) => `${figure(pairs / it.identities)} pairs/s, ${figure(it.megabytes)} MB`;
    const ours = [page, own].flatMap((it) => [speed(it), ratio(peer.seconds, it.identities)]);
    row(region, entries.length, speed(peer), ...ours);
  }
}
