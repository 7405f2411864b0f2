// The paper's analysis in the page, with and without threads.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analysed, choose, measures, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { PROJECT } from "./support/server.js";
import { saved, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const TWELVE = join(PROJECT, "assets/examples/twelve.fasta");
const sweepOf = (page) => saved(page.getByRole("button", { name: "Download all scores" }));

test("a first visit opens on the finished example, and downloads under 1 MB for it", async (t) => {
  const { open, site } = await visitor(t);
  const page = await open();
  await reach(page, "done");
  await shows(page, ".finding", /90 species.*99\.3% identity.*97% gives only 50 OTUs/);
  await shows(
    page,
    ".prose",
    "47 of the 90 species have exactly one OTU to themselves. At 97%, 31 do",
  );
  assert.equal(await page.locator("figure .sheet svg").count(), 2);
  assert.deepEqual(await measures(page, "analysis"), [], "nothing was analysed for it");

  const filling = site.served.findIndex(({ path }) => path.endsWith("files.txt"));
  const first = filling < 0 ? site.served : site.served.slice(0, filling);
  const bytes = first.reduce((sum, file) => sum + file.bytes, 0);
  assert.ok(bytes <= 1_000_000, `${bytes} bytes`);
});

test("the first example and its slider need no worker", async (t) => {
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  site.alter = (path, body) => (/worker|examples/.test(path) ? null : body);
  const page = await open();
  await reach(page, "done");
  await slideTo(page, 99);
  const summary = otulab("cluster", "--example=familiar", "--threshold=99", "--summary");
  const otus = summary.trim().split("\n").length - 1;
  await shows(page, "#answer-otus", new RegExp(`at 99%, the sequences form ${otus} OTUs`));
  await settled(page);
  assert.equal(await page.locator(".alert").count(), 0);
});

test("the worker loads behind the first example, and only its analyses are timed", async (t) => {
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  const page = await open("?view=scores");
  await reach(page, "done");
  const precomputed = await sweepOf(page);
  if (page.workers().length === 0) await page.waitForEvent("worker");

  await analysed(page, () => page.getByLabel("Region").selectOption("v4"));
  const [[analysis, ...more], [identities]] = [
    await measures(page, "analysis"),
    await measures(page, "identities"),
  ];
  assert.ok(0 < identities && identities < analysis);
  assert.deepEqual(more, []);

  await analysed(page, () => page.getByLabel("Region").selectOption("whole"));
  assert.equal(await sweepOf(page), precomputed);
  assert.equal(site.served.filter(({ path }) => path.endsWith("precomputed/first.bin")).length, 1);
});

test("without a precomputed result, as in a draft, the worker analyses the example", async (t) => {
  const { open, site } = await visitor(t);
  site.alter = (path, body) => (path.includes("precomputed/") ? null : body);
  const page = await open();
  await reach(page, "done");
  await shows(page, ".finding", /90 species.*99\.3% identity/);
  assert.equal((await measures(page, "analysis")).length, 1);
});

for (const [threads, options] of [
  [2, {}],
  [1, { serviceWorkers: "block" }],
]) {
  test(`on ${threads} thread(s) the page has the command line's sweep`, async (t) => {
    const { open } = await visitor(t, options);
    for (const [example, region] of [
      ["familiar", "whole"],
      ["genomes", "v4"],
      ["soil100", "whole"],
    ]) {
      const page = await open(`?view=scores&threads=2&example=${example}&region=${region}`);
      await reach(page, "done");
      assert.equal(await page.getAttribute("main", "data-threads"), String(threads));
      assert.equal(await page.evaluate(() => crossOriginIsolated), threads > 1);
      assert.equal(await sweepOf(page), otulab("sweep", "--example", example, "--region", region));
      await page.close();
    }
  });
}

test("full-length genomes have the command line's sweep", async (t) => {
  const page = await (await visitor(t)).open("?view=scores&example=genomes");
  await reach(page, "done");
  assert.equal(await sweepOf(page), otulab("sweep", "--example", "genomes"));
});

test("the slider drives the views, and aligns nothing again", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=otus");
  await shows(page, ".finding", "form 4 OTUs");
  await slideTo(page, 99);
  await shows(page, ".finding", "form 6 OTUs");
  await shows(page, "#otus-list .extent", "6 rows");
  await page.waitForURL(/threshold=99/);
  await slideTo(page, 100);
  await shows(page, "#otus-list .extent", "10 rows");
  assert.equal((await measures(page, "analysis")).length, 1);

  await analysed(page, () => page.getByLabel("Region").selectOption("v4"));
  await shows(page, ".finding", "form 5 OTUs");
});

test("the optima stand beside the paper's, which are labelled as its", async (t) => {
  const page = await (await visitor(t)).open("?example=genomes&region=v4&view=optima");
  await shows(page, ".finding", /this data is 99\.7–100%.*between 99\.6% and 100%/);
  await shows(page, "#optima-paper", /The paper: V4, all assemblies.*Edgar \(2018\)/s);
  assert.equal(await page.locator("#optima-table tbody tr").count(), 20);
});

test("conspecific curves of several datasets lie over each other", async (t) => {
  const query = "?view=conspecific&threshold=100&overlay=v4,genomes-v4";
  const page = await (await visitor(t)).open(query);
  const [, , pairs] = otulab("conspecific", "--example=familiar")
    .trim()
    .split("\n")
    .at(-1)
    .split("\t");
  await shows(page, ".finding", `Of the ${pairs} pairs at 100% identity`);
  for (const name of ["This data, V4", "Genomes, V4"]) {
    await page.locator("#conspecific-curve svg", { hasText: name }).waitFor();
  }
});

test("own sequences come in by picker, paste and drop", async (t) => {
  const page = await (await visitor(t)).open("?view=otus&threshold=99");
  await reach(page, "done");
  const entries = readFileSync(TWELVE, "utf8").split(/^(?=>)/m);

  await analysed(page, () => choose(page, TWELVE));
  await shows(page, ".finding", "form 6 OTUs");

  await page.getByRole("button", { name: "Paste" }).click();
  await page.getByLabel("Sequences in FASTA format").fill(entries.slice(0, 4).join(""));
  await analysed(page, () => page.getByRole("button", { name: "Analyse" }).click());
  await shows(page, ".finding", "form 2 OTUs");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "six.fasta"));
    return transfer;
  }, entries.slice(0, 6).join(""));
  await analysed(page, () => page.dispatchEvent("main", "drop", { dataTransfer }));
  await shows(page, ".finding", "form 3 OTUs");
});
