// Runs the cases of scripts/bench. Each is a module with a function `run`.

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { PROJECT } from "../../../tests/browser/support/server.js";

/**
 * @typedef {object} Bench
 * @property {string} file The FASTA file to work on.
 * @property {boolean} isFileGiven Whether the user chose it.
 * @property {number} runs
 * @property {number} threads
 * @property {string} folder For scratch files.
 */

const CASES = [
  "analysis",
  "edits",
  "greedy",
  "cliffs",
  "pairs",
  "names",
  "traces",
  "regions",
  "samples",
  "threads",
  "page",
  "link",
  "memory",
  "dense",
  "scale",
  "tenfold",
  "reads",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    file: { type: "string" },
    runs: { type: "string", default: "3" },
    threads: { type: "string", default: "2" },
  },
});
const unknown = positionals.find((name) => !CASES.includes(name));
if (unknown) throw new Error(`There is no case “${unknown}”. Choose from ${CASES.join(", ")}.`);

/** @type {Bench} */
const bench = {
  file: resolve(
    process.env.CALLER ?? "",
    values.file ?? join(PROJECT, "assets/examples/genomes.fasta.gz"),
  ),
  isFileGiven: values.file !== undefined,
  runs: Number(values.runs),
  threads: Number(values.threads),
  folder: mkdtempSync(join(tmpdir(), "otulab-bench-")),
};
console.log(`${cpus()[0].model}, ${bench.threads} threads, medians of ${bench.runs} runs`);
try {
  for (const name of positionals.length > 0 ? positionals : CASES) {
    console.log(`\n## ${name}\n`);
    await (await import(`./${name}.js`)).run(bench);
  }
} finally {
  rmSync(bench.folder, { recursive: true });
}
