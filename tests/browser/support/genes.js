// Real genes for the files that tests make up.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { PROJECT } from "./server.js";

/** Those of the example `twelve`, under plain ids. */
export const GENES = readFileSync(join(PROJECT, "assets/examples/twelve.fasta"), "utf8")
  .split(">")
  .slice(1)
  .map((entry, at) => ({
    id: `g${at}`,
    species: entry.split("species=")[1].split(";")[0].replace("_", " "),
    letters: entry.split("\n")[1],
  }));

/** @type {(genes?: typeof GENES) => string} FASTA without species. */
export const fasta = (genes = GENES) =>
  genes.map(({ id, letters }) => `>${id}\n${letters}\n`).join("");
