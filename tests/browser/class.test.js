// The 50-minute class of docs/teaching.md, as a student meets it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visitors } from "./support/app.js";
import { predict } from "./support/lessons.js";
import { settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const PHONE = { ...PLAIN, viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

test("one link leads through the plan's nineteen steps to a sheet of two pages", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=identity");
  const steps = { 2: 5, 4: 7, 5: 7 };
  for (const [lesson, count] of Object.entries(steps)) {
    for (let step = 1; step <= count; step++) {
      await shows(page, ".step-heading", `Lesson ${lesson}`);
      await shows(page, '[aria-current="step"]', String(step));
      await predict(page);
      const showMe = page.getByRole("button", { name: "Show me" });
      if (await showMe.count()) await showMe.click();
      await page.locator(".onward .primary").click();
    }
  }
  await page.getByLabel("In your own words").fill("It lumps close relatives. ".repeat(12));
  assert.equal(await page.locator(".answered li", { hasText: "You said" }).count(), 19);
  for (const format of ["A4", "Letter"]) {
    const pdf = (await page.pdf({ format })).toString("latin1");
    assert.equal(pdf.match(/\/Type \/Page\b/g).length, 2, format);
  }
});

test("a step's chart has only what the step speaks of, and gives no later answer", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const more = /best|98\.65|OptiClust/;
  const page = await open("?lesson=threshold&step=3");
  await predict(page);
  await slideTo(page, 99);
  await shows(page, ".closing", "The curve peaks at 99%");
  assert.doesNotMatch(await shows(page, "#scores-bij .sheet", "Average neighbour"), more);
  assert.equal(await page.locator(".stop.best").count(), 0);
  await page.getByRole("link", { name: "Explore this view" }).click();
  await shows(page, "#scores-bij .sheet", /best 99\.3%.*OptiClust/s);
  await shows(page, ".stop.best", "best 99.3%");

  const reads = await open("?lesson=reads&step=3");
  assert.doesNotMatch(await shows(reads, "#simulator-otus .sheet", "Naive"), /ZOTU/);
});

test("the sentence over a genus's curve names the genus", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=same-species&step=3");
  await shows(page, ".finding", "31 pairs of Staphylococcus");
  await predict(page);
  await page.getByRole("button", { name: "Show me" }).click();
  await shows(page, ".finding", /255 pairs of Bacillus.*41%/);
});

test("a prediction that is only within the margin is not called right", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=threshold&step=2");
  await predict(page, "99.2");
  await slideTo(page, 99);
  await shows(page, ".verdict", "Near enough. The answer: 99%.");
});

test("the overhang of two real genes is folded, so that their differences stand out", async (t) => {
  const page = await (await visitor(t, PHONE)).open("?lesson=identity&step=3");
  await predict(page);
  await shows(page, "#compare-alignment .sheet", /\d+ identical and 55 overhanging columns/);
});

test("on a phone, the figure and the verdict are in sight while the slider is dragged", async (t) => {
  const { open } = await visitor(t, PHONE);
  for (const [step, figure, threshold] of [
    [1, "#tree-heat", 97],
    [3, "#scores-bij", 99],
  ]) {
    const page = await open(`?lesson=threshold&step=${step}`);
    await predict(page);
    await slideTo(page, threshold);
    await page.locator(".verdict").waitFor();
    await settled(page);
    const dock = await page.locator(".dock").boundingBox();
    for (const selector of [".verdict", `${figure} svg`]) {
      const { y, height } = await page.locator(selector).boundingBox();
      assert.ok(y >= 0 && y + height <= dock.y, `${selector} is from ${y} to ${y + height}`);
    }
  }
});

test("all six species of the table of traits are in sight, at any width and in a wide font", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=otu");
  await shows(page, "#traits-table th", "pyogenes");
  for (const font of ["Liberation Sans", "DejaVu Sans"]) {
    await page.addStyleTag({ content: `table { font-family: "${font}" }` });
    for (const width of [360, 600, 768, 960, 1100, 1230, 1280, 1440, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      const hidden = await page
        .locator("#traits-table .scroller")
        .evaluate((box) => box.scrollWidth - box.clientWidth);
      assert.equal(hidden, 0, `${font} at ${width} px`);
    }
  }
});
