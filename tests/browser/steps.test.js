// A step's text and its figure stay together, whatever the student does.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { reach, visitors } from "./support/app.js";
import { predict } from "./support/lessons.js";
import { PROJECT } from "./support/server.js";
import { addressed, finished, follow, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const ASTRAY = "no longer the figure";
/** A key of each kind: the slider, the algorithm, a selection, a view's own, and typed text. */
const DISTURBANCE =
  "threshold=98.3&method=fn&species=Escherichia&chimeras=9&even=1&shared=7&a=ACGT";

const showMe = (page) => page.getByRole("button", { name: "Show me" });
const wayBack = (page) => page.getByRole("link", { name: "Go back to this step’s figure" });
const explanation = (page) => page.locator('.closing [role="status"] .stack');
const treeHas = (page, hasText) =>
  page.locator(".view .finding", { hasText }).waitFor({ state: "attached" });

/** Every key, and all that a finished step shows. */
async function state(page) {
  await explanation(page).waitFor();
  const text = await finished(page);
  const keys = await page.evaluate(() => [...new URLSearchParams(history.state)].map(String));
  return { keys: keys.sort(), text };
}

test("every step comes back whole after a disturbance, and when it is opened again", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=lessons");
  for (const file of readdirSync(`${PROJECT}/assets/lessons`)) {
    const lesson = file.replace(/^\d+-|\.\w+$/g, "");
    await t.test(lesson, async () => {
      await follow(page, `lesson=${lesson}`);
      await shows(page, ".step-heading", `Lesson ${parseInt(file)}`);
      // The last two steps are checks, which have no end to come back to.
      const steps = (await page.locator(".step-heading li").count()) - 2;
      for (let step = 1; step <= steps; step++) {
        await follow(page, `lesson=${lesson}&step=${step}`);
        await shows(page, '[aria-current="step"]', String(step));
        await predict(page);
        const restore = (await showMe(page).count()) ? showMe(page) : wayBack(page);
        if (await showMe(page).count()) await showMe(page).click();
        const done = await state(page);

        await follow(page, DISTURBANCE);
        await shows(page, ".opening .notice", ASTRAY);
        assert.equal(await explanation(page).count(), 0);
        await restore.click();
        assert.deepEqual(await state(page), done, `step ${step}, restored`);

        await follow(page, "view=&lesson=");
        await page.locator(".opening").waitFor({ state: "detached" });
        assert.equal(await page.evaluate(() => history.state), "");
        await follow(page, `lesson=${lesson}&step=${step}`);
        assert.deepEqual(await state(page), done, `step ${step}, reopened`);
      }
    });
  }
});

test("a step is not done beside another tree, and explains only its own threshold", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=threshold");
  await predict(page);
  await page
    .locator('#tree-heat [data-select*="record="]:not([data-select*="view="])')
    .first()
    .click();
  await slideTo(page, 97);
  await shows(page, ".opening .notice", ASTRAY);
  assert.equal(await page.locator(".verdict").count(), 0);
  await showMe(page).click();
  await shows(page, ".closing", "At 97% there are 4 OTUs");
  await treeHas(page, "4 OTUs");
  await slideTo(page, 99);
  await shows(page, ".closing", "You have changed the figure");
  await page.getByRole("link", { name: "Restore the figure" }).click();
  await shows(page, ".closing", "At 97% there are 4 OTUs");
});

test("a lesson's filter ends with it, unless its view is explored", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=same-species&step=3");
  await predict(page);
  await showMe(page).click();
  await page.getByRole("link", { name: "Explore this view" }).click();
  await addressed(page, "lesson", null);
  await addressed(page, "taxon", "Bacillus");
  await page.goBack();
  await shows(page, ".closing", "In Bacillus");
  await page.getByRole("link", { name: "OTU Lab", exact: true }).click();
  await shows(page, ".finding", "99.3%");
  assert.equal(new URL(page.url()).search, "");
});

test("a step outlasts a failed download of its file or of its data", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const again = async (page) => {
    await shows(page, ".opening .notice", "could not be downloaded");
    site.alter = (_, body) => body;
    await page.locator(".opening").getByRole("button", { name: "Try again" }).click();
  };
  const withhold = (part) => (site.alter = (path, body) => (path.includes(part) ? null : body));

  withhold("4-threshold.md");
  const page = await open("?lesson=threshold&step=2");
  await again(page);
  await shows(page, ".cue", "At which threshold");
  await treeHas(page, "4 OTUs");

  withhold("examples/");
  await follow(page, "lesson=algorithms&step=2");
  await reach(page, "error");
  await addressed(page, "example", "soil100");
  assert.equal(await page.locator(".figure:visible").count(), 0);
  await again(page);
  await predict(page);
  await showMe(page).click();
  await shows(page, ".closing", "Inside each OTU, all pairs are close");
  await shows(page, "#algorithms-moves", "Furthest neighbour");

  withhold("examples/");
  await follow(page, "lesson=reads&step=2");
  await again(page);
  await shows(page, "#simulator-otus .sheet", "Naive");
});

test("any one letter will do where a step asks for one, and two will not", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=identity");
  await predict(page, "95");
  const box = page.getByLabel("Sequence B");
  const start = await box.inputValue();
  for (let at = 0; at < start.length; at++) {
    await box.fill(start.replace("GTGC", "GAAC"));
    await explanation(page).waitFor({ state: "detached" });
    if (at === 0) {
      await settled(page);
      assert.equal(await page.locator(".verdict").count(), 0);
    }
    await box.fill([...start].with(at, start[at] === "C" ? "A" : "C").join(""));
    await shows(page, ".closing", "Now 19 of the 20 columns match");
  }
});

test("a triangle of a lesson shows how each algorithm cuts it", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=triplet&step=3");
  await predict(page);
  await page.locator("#triplets-triangles [data-select]").first().click();
  await shows(page, "#triplets-cuts .sheet", "Nearest neighbour");
  await page.waitForFunction(
    () => document.querySelector("#triplets-one svg").getBoundingClientRect().top < innerHeight,
  );
  await shows(page, ".closing", "Real data is full of them");
});
