// What a visitor meets first, for each kind of data.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { PROJECT } from "./support/server.js";
import { settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();

async function offered(page, tab) {
  await page.locator("nav.tabs a", { hasText: tab }).click();
  await settled(page);
  return page.locator("nav.pages a").allInnerTexts();
}

test("soil100's sequences merge into named OTUs as the threshold falls", async (t) => {
  const page = await (await visitor(t)).open("?example=soil100&threshold=100");
  const otus = page.locator("#answer-merges text", { hasText: /^\d × / });
  await page.locator("#answer-merges svg").waitFor();
  assert.equal(await otus.count(), 0);
  await slideTo(page, 96);
  await otus.nth(3).waitFor();
  assert.match(await otus.first().textContent(), /^\d × [A-Z]\w+\?$/);
});

test("the navigation offers what the data can answer, and a link opens any view", async (t) => {
  const page = await (await visitor(t)).open("?example=soil100&view=reads");
  await shows(page, 'nav.pages [aria-current="page"]', "Raw reads");
  assert.ok(!(await offered(page, "Species")).includes("Barcode gap"));
  assert.equal((await offered(page, "Data")).length, 2);
  assert.ok((await offered(page, "Learn")).includes("Template alignment"));
});

test("a study opens on its samples, and the page says what else may be dropped", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve");
  await reach(page, "done");
  const counts = `${PROJECT}/tests/fixtures/samples/counts.tsv`;
  await analysed(page, () => choose(page, [`${PROJECT}/assets/examples/soil100.fasta`, counts]));
  await shows(page, "h1", "Would this study’s conclusions change");
  await shows(page, ".finding", /a sample loses \d+% of its richness/);
  await page.getByRole("button", { name: "Which files?" }).click();
  await analysed(page, () => page.getByRole("link", { name: "Try 48 isolates" }).click());
  await shows(page, "h1", "What are these isolates");
});
