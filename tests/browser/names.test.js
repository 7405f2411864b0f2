// The names of sequences: their view, the user's own reference, and predicted and current names elsewhere.

import assert from "node:assert/strict";
import { test } from "node:test";

import { analysed, choose, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { addressed, follow, navigate, saved, settled, shows } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const TWELVE = otulab("export", "--format=sequences", "--example=twelve");
const GENES = TWELVE.split(/^>.*\n/m).slice(1);

const button = (page, name) => page.getByRole("button", { name, exact: true });
const drop = (page, name, text) =>
  page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, text],
  );

test("the soil is named as on the command line, and carries its names as predicted", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const page = await open("?example=soil100&view=otus");
  await shows(page, "#otus-list thead", /Probability of same species.*Predicted name.*Reason/);
  await shows(page, "#otus-list td.sentence", /named species|nearest to/);
  assert.equal(site.served.filter((it) => it.path.endsWith("type-strains.fasta.xz")).length, 1);

  await navigate(page, "Your data", "Names");
  const table = otulab("identify", "--example=soil100");
  const rows = table.split("\n").map((line) => line.split("\t"));
  const count = (verdict) => rows.filter((row) => row[5] === verdict).length;
  await shows(
    page,
    ".finding",
    RegExp(`^${count("one")} of 100 .*${count("unnamed")} are too distant to name`),
  );
  await shows(page, ".notice", "were set for whole genes");
  await shows(page, ".prose", "may be a new species, but this does not prove it");
  await shows(page, "#names-list td", /^about \d\d\.\d%$/);
  assert.equal(await saved(button(page, "Download TSV")), table);

  const [id, , , nearest, candidates, , taxon] = rows.find((row) => row[5] === "several");
  await page.getByLabel("Filter rows").fill(id);
  await page.getByRole("link", { name: id, exact: true }).click();
  await shows(page, ".panel .aside", `: ${candidates.replaceAll(";", ",")}.`);
  await shows(page, "#names-tree .sheet", id);
  await shows(page, "#names-alignment figcaption", nearest.split(";")[0]);
  const last = page.locator("#names-relatives tbody a").last();
  await last.click();
  await shows(page, "#names-alignment figcaption", await last.innerText());

  await navigate(page, "Explore", "OTUs");
  await shows(page, "#otus-records thead", "Predicted name");
  await page.locator("#otus-records").getByRole("link", { name: taxon }).first().click();
  await addressed(page, "view", "tree");
  await shows(page, "#tree-heat", RegExp(`${id}.*A name with “\\?” is predicted`, "s"));
  await page.getByLabel("Species, genus or id").fill(taxon);
  await shows(page, "[role=option]", `${taxon} predicted for`);
  await page.keyboard.press("Enter");
  for (const view of ["algorithms", "triplets", "conspecific", "compare"]) {
    await follow(page, `view=${view}`);
    await settled(page);
    assert.doesNotMatch(await page.locator(".view").innerText(), /no sequence or taxon/, view);
    if (view === "conspecific")
      await shows(page, "#conspecific-pairs", /Probability of same species.*Predicted.*Reason/);
  }
});

test("a labelled file becomes the reference, and a wrong one leaves it in place", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  site.alter = (path, body) => (path.includes("type-strains") ? null : body);
  const page = await open("?example=twelve&view=names&record=GCA_000013425.1");
  await shows(page, ".finding", "cannot be named, because the reference database");

  const text = `>mine <b>Aus</b>;species=Aus_bus;\n${GENES[0]}`;
  const picker = page.getByLabel("Use your own reference");
  await picker.setInputFiles({ name: "*a*.fa", mimeType: "text/plain", buffer: Buffer.from(text) });
  await shows(page, ".aside", "your own: *a*.fa, with 1 named sequence");
  await shows(page, "#names-list tr", /one speciesAus bus100%/);
  await shows(page, ".panel", "It is labelled Staphylococcus aureus");
  await page.locator("#names-tree").getByRole("button", { name: "Why no embed?" }).click();
  await shows(page, "#names-tree", "uses your own reference");

  await drop(page, "broken.fa", ">x\nnot a gene!\n");
  await shows(page, "[role=alert]", /broken\.fa could not be used as a reference.*line 2/);
  await drop(page, "bare.fa", `>x\n${GENES[0]}`);
  await shows(
    page,
    "[role=alert]",
    /bare\.fa could not be used as a reference.*None of its sequences has a species name/,
  );
  await shows(page, ".aside", "your own: *a*.fa");
  await analysed(page, () => button(page, "Open as data instead").click());
  await shows(page, ".finding", "1 of 1 sequence matches one named species");

  site.alter = (_, body) => body;
  await button(page, "Back to the built-in reference").click();
  await shows(page, ".aside", "the built-in one");
  await shows(page, "#names-list td:nth-child(5)", /^(?!Aus)[A-Z][a-z]+ [a-z]+/);
});

test("a renamed species is shown and found by both names", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&view=species");
  await settled(page);
  const text = TWELVE.replaceAll("Escherichia_coli", "Bacillus_megaterium");
  await analysed(page, () => choose(page, { name: "old.fasta", text }));
  await page.getByLabel("Species, genus or id").fill("priestia");
  await shows(page, "[role=option]", "Bacillus megaterium now Priestia megaterium, 2 sequences");
  await page.keyboard.press("Enter");
  await shows(page, "#species-tangle", "Bacillus megaterium (now Priestia megaterium) is");
});
