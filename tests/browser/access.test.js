// WCAG 2.2 AA on every view that the navigation leads to, in light and dark and at 360 px.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { reach, visitors } from "./support/app.js";
import { addressed, everyView, shows, settled } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block", reducedMotion: "reduce" };
const TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
const [LAPTOP, PHONE] = [1280, 360].map((width) => ({ width, height: 740 }));

/** What axe-core and a few checks of our own find wrong with the page as it is now. */
async function faults(page, where) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const found = [];
  for (const [colorScheme, viewport] of [
    ["dark", PHONE],
    ["light", LAPTOP],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const some = await page.evaluate(async (runOnly) => {
      scrollTo(0, 0);
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
      const { scrollWidth, clientWidth } = document.documentElement;
      const figures = [...document.querySelectorAll(".sheet svg")];
      return [
        ...violations.flatMap(({ id, nodes }) =>
          nodes.slice(0, 3).map(({ target }) => `${id} ${target}`),
        ),
        ...(scrollWidth > clientWidth ? ["scrolls sideways"] : []),
        ...figures
          .filter((svg) => svg.ariaLabel.length < 30)
          .map(() => "a figure is not described"),
      ];
    }, TAGS);
    found.push(...some.map((fault) => `${where}, ${colorScheme}, ${viewport.width} px: ${fault}`));
  }
  return found;
}

for (const query of ["?example=twelve&threshold=97.3", "?example=soil100"]) {
  test(`no view of ${query} has a fault`, async (t) => {
    const page = await (await visitor(t, PLAIN)).open(query);
    await reach(page, "done");
    const [found, views] = [[], []];
    for await (const view of everyView(page)) {
      await settled(page);
      views.push(view);
      found.push(...(await faults(page, view)));
    }
    assert.deepEqual(found, []);
    assert.ok(["answer", "tree", "triplets", "glossary"].every((view) => views.includes(view)));
  });
}

test("no panel, message, lesson step or embedded figure has a fault", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const found = [];
  for (const [query, ...buttons] of [
    ["?example=twelve&threshold=1", "Settings", "Paste", "Table", "Embed", "identity"],
    ["?example=soil100&view=triplets&trio=soilclone.4,soilclone.7,soilclone.12"],
    ["?example=twelve&view=otus&record=GCA_000013425.1"],
    ["?example=soil100&view=names&record=soilclone.5"],
    ["?example=twelve&embed=tree-heat"],
    ["?lesson=identity"],
    ["?lesson=threshold"],
    ["?lesson=threshold", "Exactly 6", "Show me"],
    ["?view=answers"],
  ]) {
    const page = await open(query);
    if (query.includes("lesson")) await page.locator(".cue").waitFor();
    await settled(page);
    for (const name of buttons)
      await page.getByRole("button", { name, exact: true }).first().click();
    await settled(page);
    found.push(...(await faults(page, query)));
    await page.close();
  }
  assert.deepEqual(found, []);
});

test("the slider, a figure's marks and the navigation work by keyboard alone", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&view=tree");
  await settled(page);
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 80, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#threshold");
  await page.keyboard.press("End");
  await shows(page, ".finding", "100% cuts the tree of all sequences into 10 OTUs");
  await tabTo("#tree-heat .sheet");
  await page.keyboard.press("End");
  await shows(page, ".tip", /%.*GCA_/s);
  await page.keyboard.press("Enter");
  await addressed(page, "view", "compare");
  await shows(page, "h1:focus", "Are these two sequences the same species?");
  await tabTo('.tabs a[data-select^="view=lessons"]');
  await page.keyboard.press("Enter");
  await shows(page, "h1", "Why is 97% not a species?");
});
