// Regions of the type strains, the barcode gap, and markers other than 16S.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, measures, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { GENES } from "./support/genes.js";
import { everyView, saved, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();

test("a genus of the type strains needs no analysis, and leads to a confused pair", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=regions&species=Staphylococcus");
  await reach(page, "done");
  const { length } = await measures(page, "analysis");
  await page.getByRole("link", { name: "See the type strains" }).click();
  await shows(page, ".finding", /of the \d\d species of Staphylococcus/);
  await reach(page, "done");
  await settled(page);
  const tsv = await saved(page.locator("#regions-primers").getByRole("button", { name: "TSV" }));
  assert.equal(
    tsv,
    otulab("regions", "--example=type-strains", "--group=Staphylococcus", "--primers"),
  );
  assert.equal((await measures(page, "analysis")).length, length);

  await page.locator('#regions-resolution [data-select="confused=v6-v8"]').last().click();
  await shows(page, "#regions-confused", "V6–V8: the");
  await page.locator("#regions-confused tbody a").first().click();
  await shows(page, ".finding", "100% identical");
});

test("the gap follows the slider, and a species leads to its pairs", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=gap");
  await shows(page, ".finding", /6 of the 6 species.*and 97% inside only 2/);
  await slideTo(page, 99);
  await shows(page, ".finding", "99% falls inside every gap");
  await page
    .locator("#gap-list")
    .getByRole("link", { name: "Staphylococcus aureus" })
    .first()
    .click();
  await page.locator(".prose", { hasText: "identical to" }).getByRole("link").last().click();
  await shows(page, ".view", /are labelled Staphylococcus aureus and Staphylococcus epidermidis/);
});

test("no view takes another marker for 16S", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve");
  await reach(page, "done");
  // Written backwards, the genes keep their identities and are no longer 16S.
  const entry = (it) => `>${it.id} ${it.species}\n${[...it.letters].reverse().join("")}\n`;
  await analysed(page, () => choose(page, { name: "coi.fasta", text: GENES.map(entry).join("") }));
  const own = [
    "answer",
    "scores",
    "optima",
    "certainty",
    "runs",
    "species",
    "gap",
    "genera",
    "regions",
    "conspecific",
    "otus",
  ];
  for await (const view of everyView(page)) {
    if (!own.includes(view)) continue;
    await settled(page);
    const text = await page.locator(".view").innerText();
    assert.doesNotMatch(text + (await page.title()), /16S|V4|paper’s median|HiQ|Kim|98\.65%/, view);
  }
});
