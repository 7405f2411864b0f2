// The views of a pair: comparing two sequences, counting their identity, and NAST.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analysed, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { PROJECT } from "./support/server.js";
import { saved, shows } from "./support/views.js";

const visitor = await visitors();
const example = (file) => readFileSync(join(PROJECT, "assets/examples", file), "utf8");
const gene = (id) => example("twelve.fasta").split(`>${id}`)[1].split("\n")[1];
const [AUREUS, EPIDERMIDIS] = ["GCA_000013425.1", "GCA_000011925.1"];

test("two staphylococci differ in the whole gene, and not in V4", async (t) => {
  const { open } = await visitor(t);
  const page = await open(`?example=twelve&view=compare&record=${AUREUS}`);
  await page.getByLabel("B: species or id").fill("11925");
  await page.getByRole("option", { name: EPIDERMIDIS }).click();
  await shows(page, ".finding", /98\.8% identical.*the same species is \d+%/);
  await shows(page, ".prose", "the other to Staphylococcus epidermidis");
  await shows(page, ".prose", /cannot prove.*about 95% or more/);

  await analysed(page, () => page.getByLabel("Region").first().selectOption("v4"));
  await shows(page, ".finding", "100% identical, with 0 differences in 253");
  await shows(page, ".nearest", /\d+ named species fit/);
  await shows(
    page,
    ".nearest",
    /to A: Staphylococcus.*match about equally well\. The closest 19 have 100%.*can have the same 16S sequence/,
  );
});

test("a pasted pair is compared on either strand, and stays out of the address", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve&view=compare");
  await page.getByLabel("Paste", { exact: true }).check();
  const turned = [...gene(EPIDERMIDIS)].reverse().map((it) => "TGCA"["ACGT".indexOf(it)]);
  await page.getByLabel("Sequence A").fill(`>secret\n${gene(AUREUS)}`);
  await page.getByLabel("Sequence B").fill(turned.join(""));
  await shows(page, ".finding", /98\.8% identical/);
  await shows(page, "#compare-alignment", "Sequence B was reverse-complemented");
  const kept = await page.evaluate(() => location.href + history.state);
  assert.doesNotMatch(kept, /secret|[ACGT]{12}/);

  await analysed(page, () => page.getByLabel("Region").first().selectOption("v4"));
  await shows(page, ".notice", /“V4”, so the pasted sequences are cut.*253 bases of A/);
  await page.getByRole("link", { name: "Compare the whole sequences" }).click();
  await shows(page, ".finding", /98\.8% identical/);

  await page.getByLabel("Sequence B").fill("ACGT\nAC!T");
  await shows(page, ".notice", /Sequence B, line 2: “!” in this sequence/);
  assert.equal(await page.locator("#compare-alignment").count(), 0);
});

test("the paste box stays open until its text is taken", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve");
  await reach(page, "done");
  await page.getByRole("button", { name: "Paste" }).click();
  const box = page.getByLabel("Sequences in FASTA format");
  await box.fill(">a\nAC!T");
  await page.getByRole("button", { name: "Analyse" }).click();
  await shows(page, ".alert", "is not a base");
  await box.fill(example("twelve.fasta"));
  await page.getByRole("button", { name: "Analyse" }).click();
  await box.waitFor({ state: "hidden" });
});

test("each definition's sum follows the letters as they are typed", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?view=alignment");
  await shows(page, ".definitions", /overlap 80\.0%.*columns 69\.5%.*onegap 84\.2%.*cd-hit 94\.1%/);
  await shows(
    page,
    ".definition",
    "16 matches ÷ (16 matches + 1 mismatch + 3 gap columns) = 16 ÷ 20",
  );
  await page.getByLabel("Sequence B").fill("ggagggtgcaagcgttaatc");
  await shows(page, ".definitions", /overlap 100%.*columns 86\.9%/);
});

test("NAST lowers identities in the soil, and a point opens both alignments", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=soil100&view=nast");
  await shows(page, ".finding", /174 pairs above 90%.*44 a lower identity.*none a higher/);
  const table = await saved(page.locator("#nast-scatter").getByRole("button", { name: "TSV" }));
  assert.equal(table, otulab("nast", "--example=soil100"));

  const point = page.locator("#nast-scatter [data-select]").last();
  const [, pairwise, nast] = /Pairwise: (.*)\nNAST: (.*)/.exec(
    await point.getAttribute("data-hint"),
  );
  await point.dispatchEvent("click");
  await shows(page, "#nast-pairwise figcaption", pairwise);
  await shows(page, "#nast-template figcaption", nast);
});
