// Naming sequences by the type strains, against VSEARCH; and one pair on the command line.

import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";

import { choose } from "../../../tests/browser/support/app.js";
import { PROJECT } from "../../../tests/browser/support/server.js";
import { settled } from "../../../tests/browser/support/views.js";
import { prepared, save } from "./fasta.js";
import { arrive, commandLine, compare, native, withTab } from "./measure.js";
import { cost, head, ratio, row } from "./report.js";

/** @typedef {import("./main.js").Bench} Bench */

const EXAMPLES = join(PROJECT, "assets/examples");
const REFERENCE = ["type-strains.fasta.gz", "type-strains.archaea-and-organelles.fasta.gz"];

/** In the page: the seconds from the next file's choice until the names of its first row show. */
function stopwatch() {
  const seconds = new Promise((resolve) => {
    let start = 0;
    addEventListener("change", () => (start = performance.now()), { capture: true, once: true });
    new MutationObserver(() => {
      const first = document.querySelector('#names-list[aria-busy="false"] td');
      if (first?.textContent === "s0") resolve((performance.now() - start) / 1000);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  return { seconds };
}

/**
 * From the choice of a file to its table of names, in a tab that has named other sequences. That
 * includes the file's OTUs and its advice, which the page makes first.
 *
 * @type {(bench: Bench, file: string) => Promise<import("./measure.js").Cost>}
 */
const browser = (bench, file) =>
  withTab(async (page, site, megabytes) => {
    await arrive(bench, page, site, "example=twelve&view=names");
    await page.locator("#names-list td").first().waitFor();
    await settled(page);
    const watch = await page.evaluateHandle(stopwatch);
    await choose(page, file);
    const seconds = Number(await watch.evaluate((it) => it.seconds));
    return { seconds, identities: seconds, megabytes: await megabytes() };
  });

/**
 * VSEARCH accepts any hit that OTU Lab would name, so it stops at its first 20 alignments. Its time
 * and the command line's include reading and indexing the reference.
 *
 * @param {Bench} bench
 */
export async function run(bench) {
  const database = join(bench.folder, "reference.fasta");
  const parts = REFERENCE.map((name) => gunzipSync(readFileSync(join(EXAMPLES, name))));
  writeFileSync(database, Buffer.concat(parts));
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
      () => browser(bench, file),
      () => commandLine(bench, "identify", file),
    ]);
    const ours = [page, own].flatMap((it) => [cost(it), ratio(peer.seconds, it.seconds)]);
    row(basename(given), entries.length, cost(peer), ...ours);
  }

  const two = save(bench, "two.fasta", unlabelled(isolates).slice(0, 2));
  const [pair] = await compare(bench, [() => commandLine(bench, "compare", two)]);
  console.log(`\n\`otulab compare\` on two whole genes: ${cost(pair)}`);
}
