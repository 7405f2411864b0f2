// The set of open files behaves as a person expects: through refusals, corrections, Undo, Back and reloads.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, reach, visitors } from "./support/app.js";
import { GENES, fasta } from "./support/genes.js";
import { bothEnds } from "./support/traces.js";
import { finished, follow, saved, shows } from "./support/views.js";

const visitor = await visitors();

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const give = (page, ...files) => page.locator('input[type="file"]').first().setInputFiles(files);
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const counts = (reads, genes = GENES) =>
  file(
    "counts.tsv",
    "id\tS1\tS2\n" + genes.map(({ id }, at) => `${id}\t${reads + at}\t${at % 2}\n`).join(""),
  );
const SEQUENCES = file("genes.fasta", fasta());
const plate = (gene) => [
  ...bothEnds("a", GENES[gene].letters),
  ...bothEnds("b", GENES[11].letters),
];

async function start(t, view, ...files) {
  const tab = await visitor(t);
  const page = await tab.open(`?example=twelve&view=${view}`);
  await reach(page, "done");
  await analysed(page, () => give(page, ...files));
  return { page, tab };
}

async function reload(page) {
  await finished(page);
  await page.reload();
  await reach(page, "done");
}

test("a refused file changes nothing", async (t) => {
  const { page } = await start(t, "traces", ...plate(0));
  await give(page, file("report.pdf", "%PDF-1.7\n"));
  await shows(page, ".alert", /report\.pdf.*PDF/);
  await button(page, "Dismiss").click();
  await reach(page, "done");
  await shows(page, ".finding", "4 of 4 reads");

  await give(page, file("shopping.csv", "item,price\napple,1.5\npear,2.5\n"));
  await shows(page, ".alert", "shopping.csv");
  await button(page, "Dismiss").click();
  await analysed(page, () => give(page, SEQUENCES));
  await shows(page, "main", "12 sequences");
  await shows(page, ".news", /earlier files.*still in the Data menu/);
});

test("a corrected count table replaces the old one only when the user says so, and Undo takes that back", async (t) => {
  const { page } = await start(t, "data", SEQUENCES, counts(10));
  await shows(page, "main", "192 reads");
  await give(page, counts(20));
  await shows(page, ".alert", "Should the new counts.tsv replace the earlier counts.tsv?");
  await analysed(page, () => button(page, "Replace").click());
  await shows(page, "main", "312 reads");
  await shows(page, ".news", "has replaced");
  await button(page, "Undo the last change").click();
  await shows(page, "main", "192 reads");
});

test("a new study's table waits for its sequences, also across a reload", async (t) => {
  const { page } = await start(t, "data", SEQUENCES, counts(10));
  const others = GENES.slice(0, 6).map((gene) => ({ ...gene, id: `other${gene.id}` }));
  await give(page, counts(5, others));
  await shows(page, ".alert", "No sample or sequence in counts.tsv matches");
  await reload(page);
  await shows(page, "main", "192 reads");
  await analysed(page, () => give(page, file("others.fasta", fasta(others))));
  await shows(page, "main", "48 reads");
});

test("an isolate's new name survives Back and a reload, and stays with its own plate", async (t) => {
  const { page } = await start(t, "traces", ...plate(0));
  const name = page.getByLabel("Isolate of a_27F");
  const headers = async () =>
    (await saved(page.getByRole("button", { name: "isolates.fasta" }))).match(/^>.*/gm);
  await follow(page, "view=data");
  await name.fill("pond");
  await analysed(page, () => name.press("Enter"));
  await page.goBack();
  await reload(page);
  assert.deepEqual(await headers(), [">pond", ">b"]);

  // A name that is in use joins reads only after a question.
  page.once("dialog", (dialog) => dialog.dismiss());
  await name.fill("b");
  await name.press("Enter");
  await finished(page);
  assert.equal(await name.inputValue(), "pond");

  await analysed(page, () => give(page, ...plate(4)));
  await finished(page);
  assert.deepEqual(await headers(), [">a", ">b"]);
  await page.goBack();
  await shows(page, "#traces-reads", "pond");
  await button(page, "Undo the last change").click();
  await finished(page);
  assert.equal(await name.inputValue(), "a");
  assert.deepEqual(await headers(), [">a", ">b"]);
});

test("files are deleted at the first visit after their tab has closed", async (t) => {
  const { page, tab } = await start(t, "data", SEQUENCES);
  const hasCaches = async (page, count) => {
    const stored = () =>
      page.evaluate(async () =>
        (await caches.keys()).filter((name) => name.startsWith("otulab files")),
      );
    while ((await stored()).length !== count) await finished(page);
  };
  await hasCaches(page, 1);
  const second = await tab.open();
  await reach(second, "done");
  await reload(page);
  await shows(page, "main", "12 records");

  await page.close();
  await reload(second);
  await hasCaches(second, 0);
});

test("isolates of another gene get their table, without names", async (t) => {
  const other = [...GENES[0].letters].reverse().join("");
  const { page } = await start(t, "answer", ...bothEnds("fungus", other));
  await shows(page, ".finding", "The reads are not from the 16S gene");
  await shows(page, "#answer-isolates", "fungus");
});
