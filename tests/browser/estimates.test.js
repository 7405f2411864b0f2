// Probabilities and advice for data without species, and their test on data with species.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { PROJECT } from "./support/server.js";
import { addressed, follow, saved, settled, shows, unfoldFiles } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const tsvOf = (page, id) => saved(page.locator(id).getByRole("button", { name: "TSV" }));
const rowsOf = (tsv) =>
  tsv
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split("\t"));

/** Holds the reference back until the function that this gives is called. */
function holdReference(site) {
  let release;
  const held = new Promise((go) => (release = go));
  site.alter = (path, body) => (path.includes("type-strains") ? held.then(() => body) : body);
  return release;
}

test("the soil's whole first screen takes under 2.5 MB, and no reference", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const page = await open("?example=soil100");
  await shows(
    page,
    ".finding",
    /about \d+ species \(likely range \d+–\d+\).*76 OTUs.*For V4 in general, Edgar \(2018\) recommends 100%/,
  );
  await shows(
    page,
    ".sampling",
    "only 26 of the 100 distinct sequences are at least 97% identical",
  );
  await settled(page);
  assert.deepEqual(
    site.served.filter(({ path }) => path.includes("type-strains")),
    [],
  );
  const bytes = site.served.reduce((sum, file) => sum + file.bytes, 0);
  assert.ok(bytes <= 2_500_000, `${bytes} bytes`);
});

test("the OTUs come first, and then the command line's estimate for either sampling", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const release = holdReference(site);
  const page = await open("?example=soil100&sampling=community");
  await shows(page, ".finding", /100 distinct sequences form 76 OTUs\.$/);
  await shows(page, "#answer-otus .sheet", "OTUs");
  release();
  for (const sampling of ["community", "isolates"]) {
    const options = ["--example=soil100", `--sampling=${sampling}`];
    const [[threshold, , , species]] = rowsOf(otulab("advise", ...options));
    await shows(page, ".finding", `about ${species} species`);
    await shows(page, ".stop.best", `recommended ${+threshold}%`);
    const curve = await open(`?example=soil100&sampling=${sampling}&view=conspecific`);
    await shows(curve, "#conspecific-curve figcaption", sampling);
    assert.equal(await tsvOf(curve, "#conspecific-curve"), otulab("conspecific", ...options));
    await curve.close();
    await analysed(page, () => page.getByRole("link", { name: /^Assume .* instead$/ }).click());
  }
  const menu = page.getByRole("combobox", { name: "Data", exact: true });
  await analysed(page, () => menu.selectOption("twelve"));
  await addressed(page, "sampling", null);
});

test("an estimate has its ranges and overlays, and another gene has none", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?example=soil100&view=certainty&threshold=99.5");
  await shows(
    page,
    ".finding",
    /recommended threshold for this data is.*from [\d.]+% to [\d.]+%.*about \d+ species/,
  );
  await shows(
    await open("?example=soil100&threshold=99.5"),
    "#answer-conspecific",
    /probability of \d+% \(\d+–.*8 pairs/,
  );
  await shows(page, "#certainty-advice .sheet", "recommended");

  await page.goto(page.url().replace("certainty", "conspecific"));
  await page.getByLabel("Genomes, V4", { exact: true }).check();
  await shows(page, "#conspecific-curve .sheet", /This data, estimated.*Genomes, V4/s);

  const text = `>a\n${"ACGGTCATTG".repeat(20)}\n>b\n${"ACGGTCATTC".repeat(20)}\n`;
  await analysed(page, () => choose(page, { name: "other.fasta", text }));
  await shows(page, ".notice", "estimated only for 16S sequences");
  assert.equal(await page.getByText("Compare with").count(), 0);
});

test("the intervals do not wait for the calibration, which says when it is no test", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const release = holdReference(site);
  const page = await open("?example=twelve&view=certainty");
  await shows(page, "#certainty-draws .sheet", "All draws");
  await shows(page, ".notice", /not an independent test.*trained on these genomes/);
  release();
  await shows(page, "#certainty-calibration figcaption", "as isolates");
  const rows = rowsOf(await tsvOf(page, "#certainty-calibration"));
  const counted = rowsOf(otulab("conspecific", "--example=twelve")).filter((row) => +row[0] >= 97);
  const sums = (rows) => [2, 3].map((at) => rows.reduce((sum, row) => sum + +row[at], 0));
  assert.deepEqual(sums(rows), sums(counted));
  await shows(page, ".prose", `Of the ${sums(rows)[0]} pairs at 97% or more`);
  await page.getByRole("link", { name: "Assume a community instead" }).click();
  await shows(page, "#certainty-calibration figcaption", "as a community");
});

test("a reference that fails to load is blamed, all else works, and it can be tried again", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  site.alter = (path, body) => (path.includes("type-strains") ? null : body);
  const page = await open("?example=twelve&view=compare");
  await shows(page, "p", /to A:.*could not be loaded/);
  await shows(page, ".finding", "identical");
  await page.goto(`${site.url}?example=twelve&view=certainty`);
  await shows(page, ".notice", "the estimate cannot be tested");
  await settled(page);

  await page.goto(`${site.url}?example=twelve`);
  await reach(page, "done");
  const soil = readFileSync(join(PROJECT, "assets/examples/soil100.fasta"), "utf8");
  const text = soil.replace(/^([ACGT]{150}).*$/gm, "$1");
  await analysed(page, () => choose(page, { name: "reads.fasta", text }));
  await shows(
    page,
    ".notice",
    /reference database could not be loaded.*no probabilities and no recommendation/,
  );
  await shows(page, ".finding", /form \d+ OTUs\.$/);
  await settled(page);
  site.alter = (_, body) => body;
  await page.getByRole("button", { name: "Try again" }).click();
  await shows(page, ".finding", "come from about");
});

test("species-level OTUs are the expected species, in the list and in the download", async (t) => {
  const page = await (await visitor(t)).open("?example=soil100");
  const [[, , , species]] = rowsOf(otulab("advise", "--example=soil100"));
  await analysed(page, () => page.getByRole("link", { name: `about ${species} species` }).click());
  await shows(page, ".finding", new RegExp(`clustering by probability.*${species} OTUs`));
  await shows(page, "#otus-list", "Least certain pair");
  assert.equal(await page.locator("#threshold").isVisible(), false);
  await follow(page, "view=downloads");
  await unfoldFiles(page);
  const table = await saved(page.getByRole("button", { name: "otu-table.tsv" }));
  const options = ["--example=soil100", "--method=conspecific", "--format=table"];
  assert.equal(table, otulab("export", ...options));
});

test("whole genes stand beside the estimate, for the curve and for each pair", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=grassland&region=v4&view=conspecific&threshold=100");
  await shows(page, ".finding", /whole genes confirm \d+% of them/);
  await shows(page, "#conspecific-curve .sheet", "Confirmed by whole genes");
  await shows(page, "#conspecific-pairs", "Whole genes");
  await page.locator("#conspecific-pairs tbody a").first().click();
  await shows(page, ".finding", /100% identical.*Their whole genes are [\d.]+% identical/);
});

test("labelled data has a level line for the species-level OTUs, and says that it was fitted on", async (t) => {
  const page = await (await visitor(t)).open("?view=scores");
  await shows(page, "#scores-bij .sheet", "Clustering by probability");
  await shows(page, ".prose", "helped to train the model");
});
