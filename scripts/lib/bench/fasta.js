// The sequences that the cases work on.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { commandLine } from "./measure.js";

/**
 * @typedef {import("./main.js").Bench} Bench
 * @typedef {{ header: string, letters: string }} Entry
 */

/**
 * The records of the benchmark's file, as OTU Lab prepares them for a region.
 *
 * @type {(bench: Bench, region?: string) => Entry[]}
 */
export function prepared(bench, region = "whole") {
  const { output } = commandLine(
    bench,
    "export",
    bench.file,
    "--format=sequences",
    "--region",
    region,
  );
  return output
    .split(/^>/m)
    .slice(1)
    .map((entry) => entry.split("\n"))
    .map(([header, ...lines]) => ({ header, letters: lines.join("") }));
}

/** @type {(bench: Bench, name: string, region?: string) => Entry[]} */
export const example = (bench, name, region) =>
  prepared({ ...bench, file: `--example=${name}` }, region);

/**
 * As many records as the paper had: two examples whole, and a sample of the type strains.
 *
 * @type {(bench: Bench) => Entry[]}
 */
export function paperSized(bench) {
  const some = ["genomes", "paralogs"].flatMap((name) => example(bench, name));
  const all = [...some, ...sample(example(bench, "type-strains"), 16_741 - some.length)];
  return all.map(({ header, letters }, at) => ({ header: `r${at}_${header}`, letters }));
}

/**
 * So many distinct copies of the `parents`, each with up to this `share` of its bases edited.
 *
 * @type {(parents: Entry[], count: number, share: number) => Entry[]}
 */
export function variants(parents, count, share) {
  const [draw, made] = [dice(), /** @type {Set<string>} */ (new Set())];
  while (made.size < count) {
    const gene = parents[draw(parents.length)].letters;
    const letters = [...gene];
    for (let edits = draw(Math.floor(share * gene.length)); edits >= 0; edits--) {
      const [at, letter] = [draw(gene.length), "ACGT"[draw(4)]];
      letters[at] = ["", gene[at] + letter][draw(20)] ?? letter;
    }
    made.add(letters.join(""));
  }
  return [...made].map((letters, at) => ({ header: `v${at}`, letters }));
}

/** @type {(entries: Entry[]) => Entry[]} */
export const distinct = (entries) => [...new Map(entries.map((it) => [it.letters, it])).values()];

/**
 * Draws whole numbers below a bound, the same in every run (Park and Miller's generator).
 *
 * @type {() => (bound: number) => number}
 */
export function dice() {
  let state = 2018;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

/** @type {(entries: Entry[], count: number) => Entry[]} */
export function sample(entries, count) {
  const [rest, draw] = [[...entries], dice()];
  const length = Math.min(count, entries.length);
  return Array.from({ length }, () => rest.splice(draw(rest.length), 1)[0]);
}

/**
 * Writes a file in the scratch folder, and gives its path.
 *
 * @type {(bench: Bench, name: string, entries: Entry[]) => string}
 */
export function save({ folder }, name, entries) {
  const path = join(folder, name);
  writeFileSync(path, entries.map(({ header, letters }) => `>${header}\n${letters}\n`).join(""));
  return path;
}
