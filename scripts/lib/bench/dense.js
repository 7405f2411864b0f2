// Thousands of strains of a few species: every pair is close, so every pair is aligned and stored.

import { prepared, variants } from "./fasta.js";
import { timeEach } from "./sizes.js";

const VARIANTS = 4000;

/**
 * Each variant has up to 0.9% differences from the file's first gene, and so under 2% from any other.
 *
 * @param {import("./main.js").Bench} bench
 */
export function run(bench) {
  const entries = variants([prepared(bench)[0]], VARIANTS, 0.009).map(({ letters }, index) => ({
    header: `v${index};species=Escherichia_${["coli", "albertii", "fergusonii"][index % 3]};`,
    letters,
  }));
  return timeEach(bench, [entries]);
}
