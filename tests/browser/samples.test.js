// A study, sample by sample.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { PROJECT } from "./support/server.js";
import { saved, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const files = [
  `${PROJECT}/assets/examples/soil100.fasta`,
  ...["counts", "metadata"].map((it) => `${PROJECT}/tests/fixtures/samples/${it}.tsv`),
];

test("the samples follow the slider, give the command line's table, and say why they move", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=diversity");
  await reach(page, "done");
  await analysed(page, () => choose(page, files));
  await shows(
    page,
    ".finding",
    /At 97%, richness is on average \d+% lower than without clustering, .*rank.*“habitat” explains/,
  );
  const download = page.getByRole("button", { name: "Download every sample" });
  assert.equal(await saved(download), otulab("samples", ...files));

  await page.locator("#diversity-pairs tbody a").first().click();
  await shows(page, "#diversity-why", /The OTUs that make s\d+ and s\d+ more similar/);
  assert.doesNotMatch(page.url(), /why/);
  await slideTo(page, 100);
  await shows(page, ".finding", "No, nothing changes");

  await page.getByLabel("Rarefy to").fill("99999");
  await page.keyboard.press("Enter");
  await shows(page, ".notice", "No sample has that many reads");
  await page.getByLabel("Rarefy to").fill("all");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "A figure for a reviewer" }).click();
  await settled(page);
  const svg = await saved(page.locator("#diversity-reply").getByRole("button", { name: "SVG" }));
  assert.match(svg, /habitat explains.*samples\W.*are\W.*not\W.*rarefied/s);
});

test("three libraries without metadata have no groups, and can be pooled", async (t) => {
  const page = await (await visitor(t)).open("?example=soil-clones&view=diversity");
  await shows(page, ".finding", "richness is on average");
  assert.doesNotMatch(await settled(page), /R²|NaN/);
  await page.getByRole("link", { name: "See all samples pooled" }).click();
  await shows(page, ".finding", "and a Shannon index of");
});

test("a depth that leaves out most samples says so beside the finding, with the way out", async (t) => {
  const page = await (await visitor(t)).open("?example=soil-clones&view=diversity&rarefy=1000");
  await shows(page, "p", "This result uses only 1 sample of 3");
  await page.getByRole("link", { name: "Rarefy to 834 reads" }).click();
  await shows(page, "p", "Each of 3 samples is rarefied to 834 reads");
});
