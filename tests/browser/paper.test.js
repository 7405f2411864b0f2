// The article that tests the paper's claims.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, visitors } from "./support/app.js";
import { PROJECT } from "./support/server.js";
import { saved, shows } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };

test("the article opens without a worker, with a verdict and a chart for each claim", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  site.alter = (path, body) => (/worker|examples/.test(path) ? null : body);
  const page = await open();
  await page.getByRole("link", { name: "See the paper" }).click();
  const headline = await shows(page, ".finding", /reproduces \d of the paper’s 9 claims/);
  const verdicts = await page.locator(".stamp").allInnerTexts();
  assert.equal(verdicts.length, 9);
  const count = verdicts.filter((verdict) => verdict === "Reproduced").length;
  assert.match(headline, new RegExp(`reproduces ${count} of`));
  assert.equal(await page.locator(".claim .sheet svg").count(), 10);
  const tsv = page.locator("#paper-reply").getByRole("button", { name: "TSV" });
  assert.match(await saved(tsv), /V4\tSchloss 2021\t100%\t16\.2\t16\.0/);
});

test("one control tests the claims on an own file, and says what that file cannot test", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=paper&example=twelve");
  await page.getByLabel("My own data").check();
  await shows(page, ".prose", "tested on Twelve genomes");
  await analysed(page, () => choose(page, `${PROJECT}/assets/examples/soil100.fasta`));
  await shows(page, ".finding", "The data cannot test 7 other claims.");
  await shows(page, ".claim", /No algorithm.*Not testable.*needs sequences of known species/);
});

test("the reply's figure can be embedded under its new id and under its first", async (t) => {
  const { open } = await visitor(t, PLAIN);
  await shows(await open("?embed=paper-reply"), "#paper-reply.embedded", "Schloss (2021)");
  const first = await open("?example=twelve&embed=species-tradeoff");
  await shows(first, "#species-tradeoff.embedded", "OTUs that lump species");
});
