// A plate of 96 Sanger traces, from the drop to the table of named isolates.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { PROJECT } from "../../../tests/browser/support/server.js";
import { bothEnds } from "../../../tests/browser/support/traces.js";
import { dice, prepared } from "./fasta.js";
import { commandLine, compare, untilListed } from "./measure.js";
import { cost, head, row } from "./report.js";

/**
 * The traces are made of the soil isolates, most of which have no close type strain. One call in
 * twenty is poor, as in a middling real trace.
 *
 * @param {import("./main.js").Bench} bench
 */
export async function run(bench) {
  const [genes, draw] = [
    prepared({ ...bench, file: join(PROJECT, "assets/examples/isolates.fasta") }),
    dice(),
  ];
  const traces = genes.flatMap(({ letters }, at) =>
    bothEnds(`s${at}`, letters, () => draw(20) === 0),
  );
  const files = traces.map(({ name, buffer }) => {
    writeFileSync(join(bench.folder, name), buffer);
    return join(bench.folder, name);
  });
  const costs = await compare(bench, [
    () => untilListed(bench, "example=isolates", "#answer-isolates", files),
    () => commandLine(bench, "isolates", ...files),
  ]);
  head("Traces", "Browser, with the reference loaded", "Command line");
  row(files.length, ...costs.map(cost));
}
