// Raw reads from files to table, against the same steps in VSEARCH; and one genome.

import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { OTULAB, browser, commandLine, compare, native, total } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @typedef {import("./main.js").Bench} Bench */

/** Escherichia coli 536, from Debian's bowtie-examples. */
const GENOME = "/usr/share/doc/bowtie/examples/genomes/NC_008253.fna.gz";

/**
 * Simulates pairs of 250 letters, and gives the gzipped files, each R1 before its R2.
 *
 * @type {(bench: Bench, samples: number, depth: number) => string[]}
 */
export function simulate(bench, samples, depth) {
  const folder = join(bench.folder, `reads-${samples}-${depth}`);
  const options = [`--samples=${samples}`, `--depth=${depth}`, "--length=250", `--out=${folder}`];
  native(bench, OTULAB, "simulate", ...options);
  const names = readdirSync(folder).filter((name) => name.endsWith(".fastq"));
  return names.toSorted().map((name) => {
    writeFileSync(join(folder, `${name}.gz`), gzipSync(readFileSync(join(folder, name))));
    return join(folder, `${name}.gz`);
  });
}

/**
 * The name and the files of the run in the folder `READS`, if that is set.
 *
 * @type {() => [string, string[]][]}
 */
export function givenReads() {
  const folder = process.env.READS;
  if (!folder) return [];
  const names = readdirSync(folder).filter((name) => /_R[12].*\.f(ast)?q/.test(name));
  return [[folder, names.toSorted().map((name) => join(folder, name))]];
}

/**
 * VSEARCH at its quickest: each sample is dereplicated before its reads are assigned.
 *
 * @type {(bench: Bench, files: string[]) => import("./measure.js").Cost}
 */
function vsearch(bench, files) {
  /** @type {(options: string, ...more: string[]) => ReturnType<typeof native>} */
  const step = (options, ...more) =>
    native(bench, "vsearch", "--quiet", ...options.split(" "), ...more);
  const threads = `--threads ${bench.threads}`;
  const steps = [];
  let pooled = "";
  for (let at = 0; at < files.length; at += 2) {
    const pair = ["--fastq_mergepairs", files[at], "--reverse", files[at + 1]];
    steps.push(
      step(`${threads} --fastq_minovlen 16 --fastq_maxee 1 --fastaout kept.fa`, ...pair),
      step(`--derep_fulllength kept.fa --sizeout --sample s${at} --output -`),
    );
    pooled += steps.at(-1)?.output;
  }
  writeFileSync(join(bench.folder, "pooled.fa"), pooled);
  return total([
    ...steps,
    step("--derep_fulllength pooled.fa --sizein --sizeout --relabel u --output uniques.fa"),
    step(`${threads} --cluster_unoise uniques.fa --centroids denoised.fa`),
    step("--uchime3_denovo denoised.fa --nonchimeras zotus.fa"),
    step(`${threads} --usearch_global pooled.fa --db zotus.fa --id 0.97 --otutabout table.tsv`),
  ]);
}

/** @param {Bench} bench */
export async function run(bench) {
  head("Input", "VSEARCH", "Browser", "Ratio", "Command line", "Ratio");
  /** @type {[string, string[]][]} */
  const inputs = [
    ["100,000 simulated pairs in 4 samples", simulate(bench, 4, 25_000)],
    ["550,000 simulated pairs in 22 samples", simulate(bench, 22, 25_000)],
    ["5,000 simulated pairs", simulate(bench, 1, 5000)],
  ];
  inputs.push(...givenReads());
  for (const [name, files] of inputs) {
    const [peer, ...ours] = await compare(bench, [
      () => vsearch(bench, files),
      () => browser(bench, files),
      () => commandLine(bench, "table", ...files),
    ]);
    row(name, cost(peer), ...ours.flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]));
  }

  if (!existsSync(GENOME)) throw new Error("The genome needs Debian's bowtie-examples.");
  const [page, own] = await compare(bench, [
    () => browser(bench, GENOME),
    () => commandLine(bench, "genes", GENOME),
  ]);
  const copies = commandLine(bench, "genes", GENOME).output.split(">").length - 1;
  row(`The ${copies} genes of E. coli 536`, "", cost(page), "", cost(own), "");
}
