// What a visitor meets first, for each kind of data.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { PROJECT } from "./support/server.js";
import { finished, navigate, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();

async function offered(page, ...way) {
  await navigate(page, ...way);
  await settled(page);
  return page.locator("nav.pages a, nav.sections a").allInnerTexts();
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
  await shows(page, 'nav.pages [aria-current="page"]', "Files");
  await shows(page, "h1", /reads/);
  await reach(page, "done");
  assert.ok(!(await offered(page, "Explore")).includes("Species"));
  assert.deepEqual(await offered(page, "Your data"), ["Files", "Names", "Samples", "Export"]);
  assert.match(
    (await offered(page, "The paper", "Alignment")).at(-1),
    /how the sequences are aligned/,
  );
});

test("a study opens on its samples, and the page says what else may be dropped", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve");
  await reach(page, "done");
  const counts = `${PROJECT}/tests/fixtures/samples/counts.tsv`;
  await analysed(page, () => choose(page, [`${PROJECT}/assets/examples/soil100.fasta`, counts]));
  await shows(page, "h1", "Would this study’s conclusions change");
  await shows(page, ".finding", /^(Yes|No)\b.*richness is on average \d+% lower/);
  await page.getByRole("button", { name: "Which files?" }).click();
  await analysed(page, () => page.getByRole("link", { name: "48 isolates" }).click());
  await shows(page, "h1", "What are these isolates");
});

test("there are at most 16 places", async (t) => {
  const page = await (await visitor(t)).open();
  await reach(page, "done");
  let places = 0;
  for (const tab of await page.locator("nav.tabs a").allInnerTexts()) {
    await navigate(page, tab);
    await settled(page);
    places += Math.max(1, await page.locator("nav.pages a").count());
  }
  assert.ok(places <= 16, `${places} places`);
});

for (const [job, clicks, selector, text] of [
  ["Table 1", ["The paper", "Table 1"], "#optima-paper", /Edgar \(2018\)/],
  ["the probability for two sequences", ["Explore", "Compare two"], ".finding", /probability/],
  ["the best primers", ["Explore", "Regions and primers"], "main", /primers/],
  ["a study's export", ["a study", "Export the OTUs"], ".downloads", /phyloseq/],
  ["lesson 1", ["Take a lesson"], "#step", /\w/],
]) {
  test(`a newcomer finds ${job} within two clicks`, async (t) => {
    const page = await (await visitor(t)).open();
    for (const name of clicks) {
      await finished(page);
      await page.getByRole("link", { name, exact: true }).first().click();
    }
    await shows(page, selector, text);
  });
}

test("on a phone, the header and the slider take at most 155 pixels", async (t) => {
  const page = await (await visitor(t, { viewport: { width: 390, height: 844 } })).open();
  await reach(page, "done");
  const heights = await page
    .locator(".masthead, .dock")
    .evaluateAll((all) => all.map((part) => part.offsetHeight));
  assert.equal(heights.length, 2);
  assert.ok(heights[0] + heights[1] <= 155, String(heights));
});

test("a filter that a link sets is visible, and one click clears it", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&taxon=Staphylococcus");
  await shows(page, ".finding", "2 species");
  await analysed(page, () => page.locator(".chip", { hasText: "Staphylococcus" }).click());
  await shows(page, ".finding", "6 species");
});

test("the type strains are not aligned until the visitor asks", async (t) => {
  const page = await (await visitor(t)).open("?example=type-strains");
  await page.getByRole("button", { name: /^Analyse all/ }).waitFor();
  assert.deepEqual(await page.evaluate(() => performance.getEntriesByName("identities")), []);
});
