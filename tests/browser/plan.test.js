// The reading plan: what was read, the roles that a user gives, and files that come and go.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, reach, visitors } from "./support/app.js";
import { GENES, fasta } from "./support/genes.js";
import { settled, shows } from "./support/views.js";

const visitor = await visitors();

const table = (headings, cells) =>
  [["id", ...headings], ...GENES.map((gene, at) => [gene.id, ...cells(gene, at)])]
    .map((row) => `${row.join("\t")}\n`)
    .join("");
/** Soil has 120 reads, and Gut 60. */
const COUNTS = table(["Soil", "Gut"], (_, at) => (at % 2 ? [13, 2] : [7, 8]));
const NAMES = table(["species"], ({ species }) => [species]);
/** Its last row matches no sequence and is no sum, which only the user can explain. */
const DOUBTFUL = `${COUNTS}Total\t500\t3\n`;

async function start(t, query = "view=data") {
  const page = await (await visitor(t)).open(`?example=twelve&${query}`);
  await reach(page, "done");
  return page;
}

const drop = (page, ...sets) =>
  page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, sets.flatMap(Object.entries));
const open = (page, ...sets) => analysed(page, () => drop(page, ...sets));
const button = (page, name) => page.getByRole("button", { name, exact: true });
const press = (page, name) => analysed(page, () => button(page, name).click());
const role = (page, part) => page.getByLabel(`Role of ${part}`, { exact: true });
const assign = (page, part, to) => analysed(page, () => role(page, part).selectOption(to));
const read = (page, text) => shows(page, "p:has(> strong:text-is('Loaded:'))", text);
const menu = (page) => page.getByRole("combobox", { name: "Data", exact: true });

test("the first screen says what was read, and leads to roles that can be changed", async (t) => {
  const page = await start(t, "view=answer");
  await open(page, { "a.fa": fasta(), "counts.tsv": COUNTS });
  await read(page, "2 samples, 180 reads");
  await page.locator(".digest").getByRole("link", { name: /^See/ }).click();
  assert.equal(await role(page, "Gut").inputValue(), "sample");
  await shows(page, ".plan-columns tr", /g1\s*13\s*2/);

  await role(page, "Gut").focus();
  await assign(page, "Gut", "Other number (not used)");
  await read(page, /1 sample, 120 reads; not used: Gut/);
  await shows(page, ".plan-columns th", /Gut.*your choice/);
  await page.waitForFunction(() => document.activeElement?.ariaLabel === "Role of Gut");
  assert.doesNotMatch(page.url(), /Gut|counts/);
  await press(page, "Undo my choices of roles");
  await read(page, "180 reads");
});

test("a question stops the reading, and its answer adds to earlier choices", async (t) => {
  const page = await start(t);
  await drop(page, { "a.fa": fasta(), "counts.tsv": DOUBTFUL });
  await shows(page, ".alert", /Your answer is needed.*Total/);
  assert.equal(await menu(page).inputValue(), "twelve");
  assert.equal(await role(page, "Total").inputValue(), "");

  await role(page, "Gut").selectOption("measure");
  await shows(page, ".plan-columns th", /Gut.*your choice/);
  await analysed(page, () => button(page, "Exclude it").click());
  await read(page, /1 sample, 120 reads; not used: .*Gut/);
  assert.equal(await page.locator(".alert").count(), 0);
});

test("files come and go one at a time, a refused one too, and choices stay", async (t) => {
  const page = await start(t);
  await open(page, { "a.fa": fasta() });
  await open(page, { "counts.tsv": COUNTS });
  await assign(page, "Gut", "measure");
  await open(page, { "names.tsv": NAMES });
  await shows(page, ".finding", "6 species");

  const paper = { name: "paper.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF-1.7") };
  await page.getByLabel("Add files").setInputFiles(paper);
  await shows(page, ".plan-file.blamed", "paper.pdf");
  await press(page, "Remove paper.pdf");
  await press(page, "Remove names.tsv");
  await shows(page, ".finding", "no species labels");
  await read(page, "1 sample, 120 reads");
  const own = await menu(page).locator('[value^="own:"]').allInnerTexts();
  assert.deepEqual(own, ["a.fa and 1 more"]);
});

test("a table that comes first waits for its sequences", async (t) => {
  const page = await start(t, "view=answer");
  await drop(page, { "counts.tsv": COUNTS });
  await shows(page, ".alert", "Now add the sequences");
  await open(page, { "a.fa": fasta() });
  await read(page, "2 samples, 180 reads");
});

test("two files of one name both stay", async (t) => {
  const page = await start(t);
  await open(page, { "a.fa": fasta(GENES.slice(0, 4)) }, { "a.fa": fasta(GENES.slice(4, 9)) });
  const buffer = Buffer.from(fasta(GENES.slice(9)));
  const third = { name: "a.fa", mimeType: "text/plain", buffer };
  await analysed(page, () => page.getByLabel("Add files").setInputFiles(third));
  await shows(page, ".finding", /^This data has 12 records/);
  await press(page, "Remove (2) a.fa");
  await shows(page, ".finding", /^This data has 7 records/);
});

test("FASTA that is dropped on Mock check is the truth", async (t) => {
  const page = await start(t, "view=mock");
  await open(page, { "otus.fa": fasta(GENES.slice(0, 2)) });
  await drop(page, { "truth.fa": fasta() });
  await shows(page, ".finding", /2 of 2 OTUs match a true sequence exactly/);
  assert.equal(await menu(page).locator(":checked").innerText(), "otus.fa");
});

test("new data starts from the defaults, and earlier files get their choices back", async (t) => {
  const page = await start(t, "view=data&rank=genus&labels=known&truncate=100");
  const settings = () => [...new URL(page.url()).searchParams.keys()].sort().join(" ");
  await open(page, { "a.fa": fasta(), "counts.tsv": COUNTS });
  assert.equal(settings(), "own view");
  await analysed(page, () => page.getByLabel("Region").selectOption("v4"));
  await assign(page, "Gut", "measure");

  await open(page, { "b.fa": fasta(), "counts.tsv": COUNTS });
  await read(page, "180 reads");
  assert.equal(settings(), "own view");
  for (const back of [() => page.goBack(), () => menu(page).selectOption("a.fa and 1 more")]) {
    await analysed(page, back);
    await read(page, "120 reads");
    assert.equal(settings(), "own region view");
    await analysed(page, () => menu(page).selectOption("twelve"));
    assert.equal(settings(), "example view");
  }
});

test("a link's column is a choice in the plan", async (t) => {
  const page = await (await visitor(t)).open("?own=1&view=data&column=second");
  await shows(page, ".finding", "Open the files to see the result");
  const names = table(["species", "second"], ({ species }) => [species, "Bacillus subtilis"]);
  await open(page, { "a.fa": fasta(), "names.tsv": names });
  await shows(page, ".finding", "1 species");
  assert.equal(await role(page, "second").inputValue(), "species");
});

test("2,000 samples and 400 files are folded, and each can be found", async (t) => {
  const page = await start(t);
  const samples = Array.from({ length: 2000 }, (_, at) => `S${at}`);
  const counts = table(samples, (_, row) => samples.map((_, at) => (row * 7 + at) % 5));
  const files = Array.from({ length: 400 }, (_, at) => ({
    [`part${at}.fa`]: `>x${at}\n${GENES[at % 12].letters}\n`,
  }));
  await open(page, { "a.fa": fasta(), "counts.tsv": counts }, ...files);
  await button(page, "1,997 more columns like this").click();
  await button(page, "1,977 more columns like this").waitFor();
  await settled(page);
  assert.ok((await page.locator("#data-plan :is(select, button)").count()) < 50);

  const search = page.getByLabel("Find a file or a column");
  await search.fill("s1999");
  await assign(page, "S1999", "ignore");
  await read(page, "1,999 samples");
  await search.fill("part399");
  await press(page, "Remove part399.fa");
  await shows(page, ".finding", / of 411 records/);
});
