// The whole analysis, against the paper's pipeline in mothur.

import { copyFileSync, existsSync, mkdtempSync } from "node:fs";
import { join } from "node:path";

import { prepared, save } from "./fasta.js";
import { browser, commandLine, compare, native, total } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @typedef {import("./main.js").Bench} Bench */

const TEMPLATE = "/usr/share/microbiomeutil-data/RESOURCES/rRNA16S.gold.NAST_ALIGNED.fasta";

/**
 * Distances from a NAST alignment, each linkage once, and OptiClust at the paper's 40 cutoffs above
 * zero. It has no greedy clustering and scores nothing, which favours mothur.
 *
 * @type {(bench: Bench, entries: import("./fasta.js").Entry[]) => import("./measure.js").Cost}
 */
function mothur(outer, entries) {
  const bench = { ...outer, folder: mkdtempSync(join(outer.folder, "mothur-")) };
  copyFileSync(TEMPLATE, join(bench.folder, "template.fasta"));
  const numbered = entries.map(({ letters }, index) => ({ header: `s${index}`, letters }));
  save(bench, "x.fasta", numbered);
  const [cores, x] = [`processors=${bench.threads}`, "x.unique.filter"];
  /** @type {(method: string, cutoff: string) => string} */
  const cluster = (method, cutoff) =>
    `cluster(column=${x}.dist,name=x.names,method=${method},cutoff=${cutoff},precision=1000)`;
  const cutoffs = Array.from({ length: 40 }, (_, step) => ((step + 1) / 1000).toFixed(3));
  const steps = {
    "x.names": "unique.seqs(fasta=x.fasta,format=name)",
    "x.unique.align": `align.seqs(fasta=x.unique.fasta,reference=template.fasta,${cores})`,
    [`${x}.fasta`]: `filter.seqs(fasta=x.unique.align,vertical=T,${cores})`,
    [`${x}.dist`]: `dist.seqs(fasta=${x}.fasta,cutoff=0.10,countends=F,${cores})`,
    [`${x}.nn.list`]: cluster("nearest", "0.04"),
    [`${x}.fn.list`]: cluster("furthest", "0.04"),
    [`${x}.an.list`]: cluster("average", "0.10"),
    [`${x}.opti_mcc.list`]: cluster("opti", cutoffs.join("-")),
  };
  return total(
    Object.entries(steps).map(([made, command]) => {
      const step = native(bench, "mothur", `#${command}`);
      if (!existsSync(join(bench.folder, made))) throw new Error(step.output.slice(-2000));
      return step;
    }),
  );
}

/**
 * mothur is handed the region already cut. OTU Lab's time includes cutting it.
 *
 * @param {Bench} bench
 */
export async function run(bench) {
  head("Region", "Records", "mothur", "Browser", "Ratio", "Command line", "Ratio");
  for (const region of ["whole", "v4"]) {
    const entries = prepared(bench, region);
    const [peer, page, own] = await compare(bench, [
      () => mothur(bench, entries),
      () => browser(bench, bench.file, region === "whole" ? "" : `region=${region}`),
      () => commandLine(bench, "sweep", bench.file, "--region", region),
    ]);
    const ours = [page, own].flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]);
    row(region, entries.length, cost(peer), ...ours);
  }
}
