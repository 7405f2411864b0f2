// Raw reads, mock communities, the simulator, genomes and the sixth algorithm, in the page.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { PROJECT } from "./support/server.js";
import { navigate, saved, settled, shows } from "./support/views.js";

const visitor = await visitors();

const folder = mkdtempSync(join(tmpdir(), "otulab-reads-"));
after(() => rmSync(folder, { recursive: true }));
otulab("simulate", "--samples=2", "--depth=2000", `--out=${folder}`);
const reads = ["1_R1", "1_R2", "2_R1", "2_R2"].map((it) => join(folder, `simulated${it}.fastq`));
const truth = join(folder, "simulated_truth.fasta");

async function arrive(t, query) {
  const { open } = await visitor(t);
  const page = await open(`?example=twelve&${query}`);
  await reach(page, "done");
  return page;
}

async function tsv(page, id, name = "Download TSV") {
  await page.locator(id).waitFor();
  await settled(page);
  return saved(page.locator(id).getByRole("button", { name, exact: true }));
}

const body = (table) => table.slice(table.indexOf("\n"));

test("dropped reads give the command line's table, by either method, and a mock check", async (t) => {
  const page = await arrive(t, "view=reads");
  await analysed(page, () => choose(page, reads));
  await shows(page, ".finding", /4,000 read pairs from 2 samples give \d+ ZOTUs/);
  assert.equal(await tsv(page, "#reads-table"), otulab("table", ...reads));
  const sequences = await saved(page.getByRole("button", { name: "Download the sequences" }));
  assert.equal(sequences, otulab("denoise", ...reads));

  await analysed(page, () => page.getByLabel("OTUs (UPARSE)").click());
  await shows(page, ".finding", /give \d+ OTUs/);
  assert.equal(await tsv(page, "#reads-table"), otulab("table", "--pick=uparse", ...reads));

  await page.getByRole("link", { name: "check it against the true sequences" }).click();
  await page.getByLabel("Open the true sequences").setInputFiles(truth);
  const expected = otulab("mock", "--pick=uparse", "--truth", truth, ...reads);
  assert.equal(body(await tsv(page, "#mock-verdicts")), body(expected));

  const wrong = {
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("No genes here."),
  };
  await page.getByLabel("Open the true sequences").setInputFiles(wrong);
  await page.locator(".alert").waitFor();
  assert.equal(body(await tsv(page, "#mock-verdicts")), body(expected));
});

test("mismatched pairs, a truncated file and too few reads are each named", async (t) => {
  const page = await arrive(t, "");
  const cut = (name, side, cutter) => {
    writeFileSync(join(folder, name), cutter(readFileSync(reads[side], "utf8")));
    return join(folder, name);
  };
  const few = (text) => `${text.split("\n").slice(0, 20).join("\n")}\n`;
  for (const [files, cause] of [
    [[reads[0], reads[3]], /paired files do not match/],
    [[cut("cut.fastq", 0, (text) => text.slice(0, -40))], /cut\.fastq, line 7997.*truncated/],
    [[cut("few_R1.fq", 0, few), cut("few_R2.fq", 1, few)], /too few reads to denoise/],
  ]) {
    await choose(page, files);
    assert.match(await shows(page, ".alert", cause), /previous result is still shown/);
  }
});

test("the simulator follows its sliders as the command line does, and hands on its reads", async (t) => {
  const page = await arrive(t, "view=simulator&depth=1000");
  await shows(page, ".notice", "These reads are simulated");
  await page.locator("#errors").fill("1.5");
  await page.getByText("Choose the genomes").click();
  await page.getByLabel("Add a species").selectOption("Vibrio cholerae");
  await shows(page, ".finding", "From 13 species");
  const species = new URL(page.url()).searchParams.get("community");
  const expected = otulab("simulate", "--depth=1000", "--errors=1.5", `--species=${species}`);
  assert.equal(await tsv(page, "#simulator-otus", "TSV"), expected);

  await analysed(page, () => page.getByRole("button", { name: "Analyse these reads" }).click());
  await shows(page, ".finding", "1,000 read pairs from 1 sample");
  await navigate(page, "Your data", "Files", "mock");
  await shows(page, ".finding", "match a true sequence exactly");
});

test("a dropped genome is recognised, and its genes are the command line's", async (t) => {
  const page = await arrive(t, "view=genomes");
  const genome = join(PROJECT, "tests/fixtures/made-up.fna.gz");
  await analysed(page, () => choose(page, genome));
  await shows(page, ".finding", "12 copies of the 16S gene in 1 genome");
  assert.equal(await tsv(page, "#genomes-genes"), otulab("genes", "--positions", genome));
});

test("the sixth algorithm joins the sweep only while it is chosen", async (t) => {
  const page = await arrive(t, "view=scores");
  const best = await page.locator(".stop.best").innerText();
  assert.doesNotMatch(await tsv(page, "#scores-otus", "TSV"), /Distance greedy/);
  await analysed(page, () => page.locator(".dock select").selectOption("dgc"));
  await shows(page, ".finding", /distance greedy at 97%, the sequences form 4 OTUs/);
  assert.match(await tsv(page, "#scores-otus", "TSV"), /Distance greedy/);
  assert.equal(await page.locator(".stop.best").innerText(), best);
  await navigate(page, "Your data", "Samples");
  await shows(page, ".notice", "instead of distance greedy");
  await shows(page, ".finding", "4 OTUs");
});
