// The tree, the algorithms side by side, and adverse triplets.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { addressed, navigate, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const SOIL = [4, 7, 12, 14, 16, 33, 35, 36, 49, 53, 55, 72, 73, 83, 84]
  .map((number) => `soilclone.${number}`)
  .join();

const told = (page, figure) => page.locator(`#${figure} svg`).getAttribute("aria-label");

test("the line cuts the tree into the OTUs of the sweep, and a square opens its pair", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&view=tree");
  await shows(page, ".finding", "97% cuts the tree of all sequences into 4 OTUs");
  await slideTo(page, 99);
  await shows(page, ".finding", "99% cuts the tree of all sequences into 6 OTUs");
  await slideTo(page, 97.5);
  const algorithm = page.getByRole("combobox", { name: "Algorithm", exact: true });
  await algorithm.selectOption("nn");
  await shows(page, ".finding", "97.5% cuts the tree of all sequences into 4 OTUs");
  await algorithm.selectOption("fn");
  await shows(page, ".finding", "into 5 OTUs");

  await page.locator('[data-select*="record=GCA_000013425.1&other=GCA_000011925.1"]').click();
  await shows(page, ".finding", "98.8% identical");
});

test("the tree follows the search to a genus", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=tree");
  await page.getByRole("combobox", { name: "Species, genus or id" }).fill("staphylococcus");
  await page.keyboard.press("Enter");
  const merges = otulab("tree", "--example=familiar", "--around=Staphylococcus").trim().split("\n");
  const otus = 1 + merges.filter((row) => Number(row.split("\t")[2]) < 97).length;
  await shows(page, ".finding", `the tree of Staphylococcus into ${otus} OTU`);
  await settled(page);
  assert.match(await told(page, "tree-heat"), new RegExp(`with ${merges.length} tips`));
});

test("five algorithms divide one network, and can be followed move by move", async (t) => {
  const page = await (
    await visitor(t, PLAIN)
  ).open(`?example=soil100&view=algorithms&among=${SOIL}`);
  await shows(page, ".finding", "these 15 sequences form 3 to 7 OTUs");
  const sized = await told(page, "algorithms-all");
  assert.match(
    sized,
    /Nearest neighbour: 3 .*Average neighbour: 6 .*Furthest neighbour: 7 .*greedy: 6 /,
  );

  await page.getByRole("button", { name: "Next move" }).click();
  await shows(page, ".narration", "merge, because they are 99.6% identical");
  await shows(page, "#algorithms-moves figcaption", "move 1 of 10: 14 OTUs");
  await page.getByRole("button", { name: "End", exact: true }).click();
  await shows(page, ".narration", "That is below 97%, so the algorithm stops.");
  await shows(page, "#algorithms-moves figcaption", "finished: 6 OTUs");

  await page.getByRole("checkbox", { name: "Ignore abundance" }).check();
  await addressed(page, "even", "1");
  await settled(page);
  assert.notEqual(await told(page, "algorithms-all"), sized);
});

test("triplets are counted, browsed and cut, and both matrices are shown", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&view=triplets");
  await shows(page, ".finding", "no adverse triplet");
  await shows(page, "p", "There are no adverse triplets at 97%");
  assert.match(
    await told(page, "triplets-confusion"),
    /MCC_SW is 1.000, with 0 pairs wrongly together.*MCC_sp is 0.609, with 8 pairs wrongly together/,
  );

  await slideTo(page, 97.3);
  await shows(page, ".finding", "2 adverse triplets");
  await shows(page, "#triplets-triangles figcaption", "Triplets 1 to 2 of 2");
  await page.locator("#triplets-triangles [data-select]").first().click();
  await shows(page, "#triplets-one", /97\.0%/);
  assert.match(
    await told(page, "triplets-cuts"),
    /Nearest neighbour: 1 OTU .*Furthest neighbour: 2 OTUs/,
  );
  const ways = await told(page, "triplets-ways");
  assert.deepEqual(
    [/undefined/g, /0\.500/g].map((score) => ways.match(score).length),
    [2, 2],
  );
});

test("data without labels has one matrix, and one sequence has no tree", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=soil100&view=triplets");
  await reach(page, "done");
  assert.doesNotMatch(await told(page, "triplets-confusion"), /MCC_sp/);

  await analysed(page, () => choose(page, { name: "one.fa", text: ">only\nACGTTGCAAGGCTTAA\n" }));
  for (const [way, sentence] of [
    [["The paper", "Algorithms", "triplets"], "no adverse triplet"],
    [["Explore", "OTUs", "tree"], "only is the only distinct sequence"],
    [["The paper", "Algorithms"], "One sequence is one OTU"],
  ]) {
    await navigate(page, ...way);
    await shows(page, ".finding", sentence);
  }
});
