// One step away from the tuned case: unknown bases, another identity, and whole operons.

import { dice, distinct, example, sample, save } from "./fasta.js";
import { commandLine, compare } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  const [genes, draw] = [sample(distinct(example(bench, "genomes")), 1000), dice()];
  /** @type {(change: (letters: string) => string) => import("./fasta.js").Entry[]} */
  const changed = (change) => genes.map((it) => ({ ...it, letters: change(it.letters) }));
  /** @type {(letters: string) => string} */
  const blurred = (letters) => letters.replace(/./g, (base) => (draw(100) === 0 ? "N" : base));
  /**
   * Two recodings of the gene stand in for the 23S gene: they differ between species as it does.
   *
   * @type {(gene: string) => string}
   */
  const operon = (gene) => {
    /** @type {(to: string) => string} */
    const recoded = (to) => gene.replace(/[ACGT]/g, (base) => to["ACGT".indexOf(base)]);
    const rest = recoded("GTAC") + recoded("CATG");
    return gene + rest.slice(draw(10) < 4 ? 200 : 0);
  };
  /** @type {(entries: import("./fasta.js").Entry[], ...options: string[]) => () => import("./measure.js").Cost} */
  const sweep =
    (entries, ...options) =>
    () =>
      commandLine(bench, "sweep", save(bench, "genes.fasta", entries), ...options);
  const jobs = {
    "1,000 genes": sweep(genes),
    "With 1% N": sweep(changed(blurred)),
    "With `--identity onegap`": sweep(genes, "--identity=onegap"),
    "As operons, 40% with a deletion of 200": sweep(changed(operon)),
  };
  const costs = await compare(bench, Object.values(jobs));
  head("Sweep of", "Command line", "Times the first");
  for (const [at, name] of Object.keys(jobs).entries()) {
    row(name, cost(costs[at]), ratio(costs[at].seconds, costs[0].seconds));
  }
}
