// From a plate of Sanger traces to named isolates.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, reach, visitors } from "./support/app.js";
import { GENES } from "./support/genes.js";
import { bothEnds, trace } from "./support/traces.js";
import { navigate, saved, shows } from "./support/views.js";

const visitor = await visitors();
const gene = GENES[0].letters;
const mutant = gene.slice(0, 780) + (gene[780] === "A" ? "C" : "A") + gene.slice(781);
const failed = trace("weak_27F", gene.slice(0, 250));
const plate = [
  ...bothEnds("a", gene),
  ...bothEnds("b", mutant),
  ...bothEnds("c", GENES[11].letters),
  failed,
];

const give = (page, files) => page.locator('input[type="file"]').first().setInputFiles(files);

async function drop(t, query, files = plate) {
  const page = await (await visitor(t)).open(`?example=twelve&${query}`);
  await reach(page, "done");
  await analysed(page, () => give(page, files));
  return page;
}

test("a plate gives a row an isolate, and a difference opens its peaks", async (t) => {
  const page = await drop(t, "");
  await shows(
    page,
    ".finding",
    /These 3 isolates belong to about 2 species\. None of the isolates looks like a new species/,
  );
  await shows(page, ".view p", /7 Sanger reads, of which 1 cannot be used/);
  await page
    .locator("#answer-isolates")
    .getByRole("link", { name: /^b \(\d+%\)$/ })
    .click();
  await shows(page, ".finding", /with 1 difference/);
  await page.locator('#compare-alignment [data-select^="peaks="]').click();
  await shows(page, "#compare-peaks", `a_27F, call 781: ${gene[780]}, quality 50`);
  await shows(
    page,
    "#compare-peaks",
    new RegExp(`b_1492R \\(reverse complement\\), call \\d+: ${mutant[780]}`),
  );
  assert.doesNotMatch(page.url(), /peaks|record/);

  await navigate(page, "Your data", "Export");
  const fasta = await saved(page.getByRole("button", { name: "isolates.fasta" }));
  assert.ok(fasta.startsWith(`>a\n${gene.slice(30, -30)}\n`));
  const report = await saved(page.getByRole("button", { name: "report.html" }));
  assert.match(report, /Each isolate.*weak_27F.*too short.*Mott/s);
});

test("an end can be dragged, and a read paired anew", async (t) => {
  const page = await drop(t, "view=traces");
  await shows(page, "#traces-viewer", "a_27F was trimmed to bases 31–820 of 900");
  const handle = page.getByRole("slider", { name: "First base kept" });
  const { x, y, width, height } = await handle.boundingBox();
  const place = (call) => [x + 12 + ((width - 24) * call) / 900, y + height / 2];
  await page.mouse.move(...place(31));
  await page.mouse.down();
  await page.mouse.move(...place(300), { steps: 3 });
  await analysed(page, () => page.mouse.up());
  await shows(page, "#traces-viewer", /was trimmed to bases (29|30)\d–820/);
  await analysed(page, () => page.getByRole("button", { name: "Undo my trimming" }).click());
  await shows(page, "#traces-viewer", "was trimmed to bases 31–820");

  await page.getByRole("link", { name: "Change the pairing" }).click();
  await analysed(page, () => page.getByLabel("Make a_27F an isolate of its own").click());
  await shows(page, "main", "4 isolates");
});

test("the traces of a plate that has failed altogether can be seen", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&view=traces");
  await reach(page, "done");
  await give(page, [failed]);
  await shows(page, ".alert", /too short.*weak_27F/);
  await shows(page, "#traces-viewer", "weak_27F is not used");
  await page.locator("#traces-peaks svg").waitFor();
});
