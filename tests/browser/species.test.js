// From a score down to the letters, and the views of species, genera, regions and runs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { everyView, follow, navigate, saved, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const tsvOf = async (page, id) => {
  await settled(page);
  return saved(page.locator(id).getByRole("button", { name: "TSV", exact: true }));
};

async function search(page, text) {
  await page.getByLabel("Species, genus or id").fill(text);
  await page.keyboard.press("Enter");
}

test("a score leads to its species, a species to its pairs, and a pair to its letters", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve&view=scores");
  await page.getByRole("link", { name: "2 of 6 species" }).click();
  await shows(
    page,
    ".finding",
    /At 97%, 2 of 6 species have exactly one OTU to themselves\. The other 4 are lumped with others\./,
  );
  await search(page, "e. coli");
  await shows(page, "#species-tangle", /Salmonella enterica.*Escherichia coli is lumped/);
  await shows(page, "#species-pairs", "Pairs of Escherichia coli");
  await page.locator("#species-pairs tbody a").first().click();
  await shows(
    page,
    ".prose",
    /are labelled Escherichia coli and Salmonella enterica.*they are a close pair/,
  );
  await shows(page, "#compare-alignment .sheet", "identical columns");
});

test("the selection and the slider carry from view to view", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve&view=species&species=Staphylococcus");
  await shows(
    page,
    "#species-tangle",
    "Of the 2 species of Staphylococcus, 0 have exactly one OTU",
  );
  await slideTo(page, 99);
  await shows(
    page,
    "#species-tangle",
    "Of the 2 species of Staphylococcus, 2 have exactly one OTU",
  );
  await navigate(page, "Explore", "Regions and primers");
  await shows(
    page,
    ".finding",
    /2 of the 2 species of Staphylococcus.*V3–V4 and V6–V8, which each tell apart 2/,
  );
  await shows(page, "#regions-resolution", "V4: 0");
  await shows(page, ".prose", /This data has only 2 of the \d+ named/);
  await shows(page, "#regions-confused", /Staphylococcus aureusV4Staphylococcus epidermidis/);
  await page.getByLabel("Your primers").fill("CCTACGGGNGGCWGCAG, GACTACHVGGGTATCTAATCC");
  await page.keyboard.press("Enter");
  await shows(page, ".finding", /Your region tells apart 2\./);
  await navigate(page, "Explore", "Regions and primers", "variation");
  await shows(
    page,
    ".finding",
    /4 sequences of Staphylococcus, the average pair differs at 1\d\.\d positions.*V4 contains 0%/,
  );
  await navigate(page, "Explore", "Species", "genera");
  await shows(page, ".prose", /Staphylococcus has its best threshold at .*a score of 1\.00/);
  await navigate(page, "Explore", "OTUs");
  await shows(page, "#otus-records", /The OTUs of Staphylococcus: Otu\d, Otu\d/);
  for (const name of ["aureus", "epidermidis"]) await shows(page, "#otus-records td", name);
});

test("paralogs split genomes at 100%, as the command line says", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=paralogs&view=species&threshold=100");
  await shows(page, "#species-paralogs", /paralogs split 1\d\d species/);
  assert.equal(
    await tsvOf(page, "#species-fates"),
    otulab("species", "--example=paralogs", "--counts"),
  );
  assert.equal(
    await tsvOf(page, "#species-map"),
    otulab("species", "--example=paralogs", "--threshold=100"),
  );
});

test("intervals, draws and genera are those of the command line", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?view=certainty");
  await shows(page, ".finding", /here is 99\.3%.*probably be 99–99\.5%/);
  await shows(
    page,
    "#certainty-draws",
    "With at most 2 assemblies per species, the best threshold is",
  );
  for (const [id, ...flags] of [
    ["optima"],
    ["conspecific", "--conspecific"],
    ["draws", "--draws=2"],
  ]) {
    assert.equal(
      await tsvOf(page, `#certainty-${id}`),
      otulab("resample", "--example=familiar", ...flags),
    );
  }
  await navigate(page, "Explore", "Species", "genera");
  await shows(page, ".finding", /No\..*among the 14 genera.*98\.8% or below.*99\.7% or more/);
  const lines = otulab("genera", "--example=familiar").split("\n");
  const expected = lines.filter((line) => !/\t(rr|bij|nmi)\t/.test(line)).join("\n");
  assert.equal(await tsvOf(page, "#genera-optima"), expected);
});

test("a pinned run stays beside the next, and its address brings both back", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve&view=runs");
  await page.getByRole("button", { name: "Pin, then cut to V4" }).click();
  const both = /this run has 5 OTUs, and the pinned run has 4 OTUs/;
  await shows(page, ".finding", both);
  await shows(await open(new URL(page.url()).search), ".finding", both);
});

test("the soil has diversity without species, and a bin leads to its pairs", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=soil100&view=diversity&method=nn");
  await shows(
    page,
    ".finding",
    /At 97%, this data has 73 OTUs.*At 100%, it has 100 OTUs and a Shannon index of 4\.51/,
  );
  assert.equal(await tsvOf(page, "#diversity-shannon"), otulab("diversity", "--example=soil100"));
  await navigate(page, "The paper", "Probability");
  await page.locator("#conspecific-pairs").getByRole("link", { name: "97.2%" }).first().click();
  await shows(page, ".finding", /97\.2% identical, with 7 differences in 25\d/);
});

test("one unlabelled sequence gets a reason in every view", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve");
  await reach(page, "done");
  const text = ">only\nTACGGAGGGTGCAAGCGTTAATCGGAATTACTGGGCGTAAAGCGCACGCAGGCGGTTTGTTAAGTCAGAT\n";
  await analysed(page, () => choose(page, { name: "one.fasta", text }));
  for (const [view, said] of [
    ["certainty", "Edgar (2018) recommends"],
    ["runs", "Pin this run to keep"],
    ["species", "Counts of lumping and splitting need known species"],
    ["genera", "Thresholds by genus need known species"],
    ["regions", "Comparisons of regions need known species"],
    ["variation", "This data has only one sequence"],
    ["compare", "A comparison needs exactly two sequences"],
    ["nast", "nothing to compare"],
    ["diversity", "1 OTU and a Shannon index of 0.00"],
  ]) {
    await follow(page, `view=${view}`);
    await shows(page, ".view", said);
    await settled(page);
    assert.doesNotMatch(await page.locator(".view").innerHTML(), /NaN/);
  }
});

test("at the rank of genus, no view calls genera species", async (t) => {
  const { open } = await visitor(t);
  const page = await open("?example=twelve&rank=genus");
  await reach(page, "done");
  // These are about species whatever the rank: the reference's, the paper's, or simulated ones.
  const exempt =
    /^(paper|class|names|genera|compare|simulator|genomes|data|lessons|traits|glossary|answers)$/;
  const trulySpecies = new RegExp(
    [
      "Species, genus or id",
      "(per|[Tt]wo a|assemblies a|correlation with) species",
      "species (that were|was) sequenced",
      "species (name|boundary)",
      "Surveys of microbes.*",
      "Two genomes each of six species",
      "whether two sequences are one species",
    ].join("|"),
    "g",
  );
  const found = [];
  for await (const view of everyView(page)) {
    if (exempt.test(view)) continue;
    await settled(page);
    const text = await page.locator(".view").evaluate((view) => {
      const marks = [...view.querySelectorAll("svg, [data-hint]")];
      return [view.innerText, ...marks.map((it) => it.dataset.hint ?? it.ariaLabel)].join("\n");
    });
    const lines = new Set(text.replace(trulySpecies, "").match(/.*species.*/gi));
    found.push(...[...lines].map((line) => `${view}: ${line}`));
  }
  assert.deepEqual(found, []);
});
