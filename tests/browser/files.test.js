// A user's own files: in, understood, and out again.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { analysed, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { GENES, fasta } from "./support/genes.js";
import { PROJECT } from "./support/server.js";
import { navigate, saved, shows, unfoldFiles } from "./support/views.js";

const visitor = await visitors();

const SURVEY = ["sequences.fasta", "counts.tsv"].map((name) =>
  join(PROJECT, "tests/fixtures/survey", name),
);
const UNNAMED = fasta();

async function start(t, query = "view=data") {
  const page = await (await visitor(t)).open(`?example=twelve&${query}`);
  await reach(page, "done");
  return page;
}

function give(page, files, label = "Open your files") {
  const given = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  }));
  return page.getByLabel(label).setInputFiles(given);
}

const open = (page, ...files) => analysed(page, () => give(page, ...files));
const says = (page, text) => page.locator(".view .finding", { hasText: text }).waitFor();

const named = (page, name) => page.getByRole("button", { name, exact: true });

test("reads of another part of the gene are named, and one click brings them back", async (t) => {
  const page = await start(t, "view=answer");
  const other = (letters) =>
    [...letters].reduce((turned, letter) => "TGCA"["ACGT".indexOf(letter)] + turned, "");
  const reads = GENES.map(({ id, species, letters }, at) => {
    const read = at === 3 ? other(letters.slice(600)) : letters.slice(30 + at, 950 - at);
    return `>${id} ${species}\n${read}\n`;
  });
  await open(page, { "sanger.fasta": reads.join("") });
  await page.locator(".digest", { hasText: "11 of 12 records" }).waitFor();

  await page.getByRole("link", { name: /^See \d notes/ }).click();
  assert.match(await page.locator("#data-records").innerText(), /g3.*a different part of the gene/);
  await page.locator("#data-lengths svg").waitFor();
  await page.locator("#data-positions svg").waitFor();
  await analysed(page, () => named(page, "Cut all sequences to their common region").click());
  await says(page, /^This data has 12 records/);
  assert.match(await page.locator("#data-records").innerText(), /g3.*kept, reverse-complemented/);
});

test("a mislabelled record is flagged, and leads to its alignment", async (t) => {
  const page = await start(t);
  const last = GENES.at(-1);
  const genes = [...GENES, { ...last, id: "swapped", species: GENES[0].species }];
  await open(page, {
    "a.fa": genes.map((it) => `>${it.id} ${it.species}\n${it.letters}\n`).join(""),
  });
  const row = page.locator("#data-outliers tr", { hasText: "swapped" });
  assert.ok((await row.innerText()).includes(last.species));
  await row.getByRole("link", { name: "100%" }).click();
  await page.locator("#compare-alignment").waitFor();
});

test("a bad file is explained, and the loaded data stays", async (t) => {
  const page = await start(t);
  await open(page, { "good.fasta": UNNAMED });
  const bomb = Buffer.concat(Array(17).fill(gzipSync(Buffer.alloc(16 << 20, "A"))));
  for (const [name, content, message] of [
    ["protein.faa", ">p\nMKLVFFPEEILQ\n", /protein\.faa, line 2: .*looks like protein/],
    ["cut.gz", gzipSync(UNNAMED).subarray(0, 500), /cut\.gz: .*truncated/],
    ["paper.pdf", "%PDF-1.7", /paper\.pdf: .*a PDF/],
    ["empty.fa", "", /empty\.fa: The file is empty/],
    ["trace.ab1", "ABIF\0e", /truncated or damaged\): trace/],
    ["bomb.gz", bomb, /bomb\.gz: .*over 256 MB.*command line/],
  ]) {
    await give(page, { [name]: content });
    await page.locator(".alert", { hasText: message }).waitFor();
    await page.locator("#data-files", { hasText: "good.fasta" }).waitFor();
  }
});

test("dropped and pasted data is read", async (t) => {
  const page = await start(t);
  await analysed(page, () =>
    page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["3\na\nb 0.01\nc 0.2 0.2\n"], "x.dist"));
      dataTransfer.items.add(new File(["a\tAus bus\nb\tAus bus\nc\tAus cus\n"], "x.tsv"));
      window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }),
  );
  await says(page, /3 records of distances.*2 species/);

  await named(page, "Paste").click();
  const numbered = GENES[0].letters.toLowerCase().replace(/.{60}/g, "$& 60\n");
  await page.getByLabel("Sequences in FASTA format").fill(`>Escherichia coli\n${numbered}`);
  await analysed(page, () => named(page, "Analyse").click());
  await says(page, /1 record of full-length 16S.*1 species/);
});

test("every download is what the command line writes", async (t) => {
  const page = await start(t, "view=downloads&threshold=98");
  await analysed(page, () => page.getByLabel("Open your files").setInputFiles(SURVEY));
  await unfoldFiles(page);
  const undated = (text) => text.replace(/\d{4}-\d\d-\d\d(T[\d:]+)?/, "");
  for (const [format, name] of Object.entries({
    table: "otu-table.tsv",
    map: "otu-map.tsv",
    taxonomy: "otu-taxonomy.tsv",
    representatives: "representatives.fasta",
    sequences: "sequences.fasta",
    biom: "otus.biom",
    uc: "otus.uc",
    newick: "tree.nwk",
    pairs: "pairs.tsv",
    list: "otus.list",
    shared: "otus.shared",
    dist: "sequences.dist",
    count: "sequences.count_table",
    names: "sequences.names",
  })) {
    // Chromium drops the eleventh download within a second.
    await page.waitForTimeout(150);
    const expected = otulab("export", ...SURVEY, "--threshold=98", `--format=${format}`);
    assert.equal(undated(await saved(named(page, name))), undated(expected), name);
  }
  const report = await saved(named(page, "report.html"));
  const folder = join(PROJECT, "tests/fixtures/survey/");
  const expected = otulab("report", ...SURVEY, "--threshold=98").replaceAll(folder, "");
  assert.equal(undated(report), undated(expected));
});

test("a BIOM table is merged at the best threshold, under a name that says so", async (t) => {
  const page = await start(t, "view=downloads");
  const files = [SURVEY[0], join(PROJECT, "tests/fixtures/survey/counts.hdf5.biom")];
  for (let times = 0; times < 2; times++) {
    await analysed(page, () => page.getByLabel("Open your files").setInputFiles(files));
  }
  assert.equal(await page.locator("option", { hasText: "and 1 more (2)" }).count(), 1);
  await says(page, "at 100%");
  assert.ok(await page.getByLabel("Recommended: 100%").isChecked());
  await unfoldFiles(page);
  const download = page.waitForEvent("download");
  const table = await saved(named(page, "otu-table.tsv"));
  assert.equal((await download).suggestedFilename(), "otu-table-an-100.tsv");
  assert.equal(table, otulab("export", ...SURVEY, "--threshold=100", "--format=table"));
});

test("a survey of part of V4 meets no false alarm, no idle control and no empty axis", async (t) => {
  const page = await start(t);
  const soil = readFileSync(join(PROJECT, "assets/examples/soil100.fasta"), "utf8");
  const reads = soil.match(/^[ACGT]{120}/gm).map((it, at) => `>r${at};sample=S;\n${it}\n`);
  await open(page, { "short.fasta": reads.join("") });
  await shows(page, ".aside", "known species");
  assert.equal(await page.locator(".notice:visible").count(), 0);

  await navigate(page, "Explore", "Compare two", "runs");
  await named(page, "Pin this run").waitFor();
  assert.equal(await page.getByRole("button", { name: "Pin, then" }).count(), 0);
  await navigate(page, "Explore", "Regions and primers", "variation");
  await page.locator("#variation-gene text", { hasText: "515F" }).waitFor();
  assert.equal(await page.locator("#variation-gene text", { hasText: /^(806R|800)$/ }).count(), 0);
  await navigate(page, "Your data", "Samples");
  assert.doesNotMatch(await shows(page, "#diversity-agreement p", "At 97%"), /average neighbour/);
});

test("a pair comes with the data's own pairs that are as similar", async (t) => {
  const page = await start(t, "view=compare");
  const text = await shows(page, ".prose", "when the identity is");
  const [from] = text.match(/(?<=identity is from )[\d.]+/);
  const rows = otulab("conspecific", "--example=twelve").split("\n");
  const row = rows.map((row) => row.split("\t")).find((row) => +row[0] === +from);
  assert.equal(text.match(/\d+ of \d+/)[0], `${row[3]} of ${row[2]}`);
});

test("a user's text stays text in the page, its figures, its tables and the report", async (t) => {
  const page = await start(t);
  const markup = "<img/src=x/onerror=window.ran=1>";
  const entries = GENES.map(
    ({ letters }, at) => `>x${at};species=${markup}${at >> 1}\n${letters}\n`,
  );
  await open(page, { [`${markup}.fa`]: `${entries.join("")}>=1+1\nACGT\n>${markup}\nACGT\n` });
  const records = page.locator("#data-records");
  assert.ok((await records.innerText()).includes(markup));
  const table = await saved(records.getByRole("button", { name: "Download TSV" }));
  assert.match(table, /\n'=1\+1\t/);

  const figure = page.locator("#data-lengths");
  assert.match(await saved(named(figure, "SVG")), /^<svg xmlns/);
  assert.equal((await saved(named(figure, "PNG"))).slice(1, 4), "PNG");
  assert.match(await saved(named(figure, "TSV")), /^from\tto\tkept/);
  assert.equal(await page.locator("main img").count(), 0);

  await navigate(page, "Your data", "Export");
  const report = await saved(named(page, "report.html"));
  const sheet = await page.context().newPage();
  await sheet.setContent(report);
  assert.ok((await sheet.locator("body").innerText()).includes(markup));
  assert.equal(await sheet.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => "ran" in window), false);
});
