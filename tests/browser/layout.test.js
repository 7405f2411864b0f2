// Nothing is clipped, overprinted or out of sight, by the boxes that the browser measures.

import assert from "node:assert/strict";
import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { everyView, settled, shows } from "./support/views.js";

const visitor = await visitors();

/** Runs in the page: what leaves its figure, and the labels that lie on each other. */
function misplaced(font) {
  document.documentElement.style.setProperty("--sans", `"${font}"`);
  const faults = [];
  for (const svg of document.querySelectorAll(".sheet svg")) {
    if (!svg.checkVisibility()) continue;
    const [id, room] = [svg.closest("figure").id, svg.getBoundingClientRect()];
    const labels = [];
    for (const part of svg.querySelectorAll("text, path, rect, polygon")) {
      const { left, right, top, bottom, width, height } = part.getBoundingClientRect();
      if (width + height === 0) continue;
      const name = part.textContent || part.tagName;
      // A label's box includes the space between lines.
      const lead = part.textContent ? 0.15 * Math.min(width, height) : 0;
      const box = { name, left, right, top: top + lead, bottom: bottom - lead };
      const across = Math.max(room.left - left, right - room.right);
      if (Math.max(across, room.top - box.top, box.bottom - room.bottom) > 1) {
        faults.push(`${id}: ${name} is clipped`);
      }
      if (name.length > 1 && part.textContent) labels.push(box);
    }
    labels.forEach((a, at) => {
      for (const b of labels.slice(at + 1)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (Math.min(across, down) > 2) faults.push(`${id}: ${a.name} lies on ${b.name}`);
      }
    });
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...faults, `${location.search} is too wide`] : faults;
}

/** The faults of the open view, on a desktop and on a phone, in a wide font and a narrow one. */
async function faultsOf(page) {
  const faults = [];
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 800 });
    await settled(page);
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".sheet svg")].every(
        (svg) => !svg.checkVisibility() || Math.abs(svg.width.baseVal.value - svg.clientWidth) < 2,
      ),
    );
    for (const font of ["DejaVu Sans", "Liberation Sans"]) {
      const found = await page.evaluate(misplaced, font);
      faults.push(...found.map((fault) => `${fault} (${font}, ${width})`));
    }
  }
  return faults;
}

for (const example of ["twelve", "soil100"]) {
  test(`every figure of ${example} lies inside its box`, async (t) => {
    const page = await (await visitor(t)).open(`?example=${example}`);
    await reach(page, "done");
    const faults = [];
    for await (const view of everyView(page)) {
      if (view !== "simulator" || example === "twelve") faults.push(...(await faultsOf(page)));
    }
    assert.deepEqual(faults, []);
  });
}

test("long names are shortened, and stay distinct", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=tree");
  await reach(page, "done");
  let count = 0;
  const text = otulab("export", "--format=sequences", "--example=twelve").replace(
    /^>.*/gm,
    () => `>WWF_ATACAMA_TRANSECT_NORTH_BAQ2420.${++count}_MERGED_TRIMMED_FILTERED_READS`,
  );
  await analysed(page, () => choose(page, { name: "long.fasta", text }));
  assert.deepEqual(await faultsOf(page), []);
  const names = await page.locator("#tree-heat text", { hasText: /….*\d|\d.*…/ }).allTextContents();
  assert.equal(new Set(names).size, count);
});

test("the samples of raw reads keep their names apart", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "otulab-layout-"));
  t.after(() => rmSync(folder, { recursive: true }));
  otulab("simulate", "--samples=3", "--depth=500", `--out=${folder}`);
  const samples = [
    "BAQ2420.2",
    "WWF_ATACAMA_TRANSECT_NORTH_BAQ2420.2",
    "WWF_ATACAMA_TRANSECT_NORTH_BAQ2420.3",
  ];
  const files = samples.map((sample, at) => {
    const path = join(folder, `${sample}.fastq`);
    renameSync(join(folder, `simulated${at + 1}_R1.fastq`), path);
    return path;
  });
  const page = await (await visitor(t)).open("?example=twelve&view=reads");
  await reach(page, "done");
  await analysed(page, () => choose(page, files));
  await shows(page, "#reads-survival .sheet", "BAQ2420.2");
  assert.deepEqual(await faultsOf(page), []);
  const names = await page
    .locator("#reads-survival text", { hasText: /2420\.\d$/ })
    .allTextContents();
  assert.equal(new Set(names).size, samples.length);
});

test("work behind a finished result leaves its headline in sight", async (t) => {
  const { open, context } = await visitor(t, { serviceWorkers: "block" });
  await context.route("**/type-strains.fasta.xz", () => {});
  const page = await open("?example=soil100&sampling=isolates");
  await reach(page, "done");
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 740 });
    const headline = await page.locator(".finding").first().boundingBox();
    const card = await page.locator(".progress > div").boundingBox();
    assert.ok(card.y >= headline.y + headline.height, `at ${width}`);
  }
});

test("a species that is chosen in the table comes into sight", async (t) => {
  const page = await (
    await visitor(t, { viewport: { width: 360, height: 740 } })
  ).open("?example=twelve&view=species");
  await page.getByText("All species, as a table").click();
  await page.locator("#species-list").getByRole("link", { name: "Salmonella enterica" }).click();
  await shows(page, "#species-tangle:focus figcaption", "Salmonella enterica");
  const { y } = await page.locator("#species-tangle").boundingBox();
  assert.ok(y >= 0 && y < 600, String(y));
});
