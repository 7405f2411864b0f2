// What goes wrong, and what impatient users do: no stale result is shown, and the page recovers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { PROJECT } from "./support/server.js";
import { everyView, follow, navigate, settled, shows, slideTo } from "./support/views.js";

const visitor = await visitors();
const TWELVE = readFileSync(join(PROJECT, "assets/examples/twelve.fasta"), "utf8");
const menu = (page) => page.getByRole("combobox", { name: "Data", exact: true });
const pick = (page, example) => menu(page).selectOption(example);

/** Follows a link to an analysis that would take minutes, and waits until it is aligning. */
async function startLongWork(page) {
  await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", '<a data-select="example=genomes&floor=70"></a>');
    document.body.lastElementChild?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
  await shows(page, ".progress p", "similar sequences");
}

/** Rewrites the worker's loader, so that `fault` runs before each request. */
function sabotage(site, fault) {
  site.alter = (path, body) =>
    /^build-\w+\/worker\.js$/.test(path)
      ? String(body).replace("engine.respond(", `${fault}; engine.respond(`)
      : body;
}

for (const [name, options] of [
  ["threads", {}],
  ["one thread", { serviceWorkers: "block" }],
]) {
  test(`long work shows its progress and can be cancelled again and again, on ${name}`, async (t) => {
    const page = await (await visitor(t, options)).open("?example=twelve");
    await reach(page, "done");
    for (let round = 0; round < 3; round++) {
      await startLongWork(page);
      if (round === 0) await shows(page, ".progress p", /About \d+ (s|min) left/);
      assert.equal(await page.getAttribute("main", "data-state"), "running");
      assert.ok(await page.locator(".result[inert] .finding").count());
      await page.getByRole("button", { name: "Cancel" }).click();
      await shows(page, ".alert", "The previous result is still shown");
      await shows(page, ".result:not([inert]) .finding", "these 6 species");
      assert.equal(await menu(page).inputValue(), "twelve");
    }
    await analysed(page, () => pick(page, "soil100"));
    await shows(page, ".finding", "100 distinct sequences");
  });

  test(`other data, or a file, takes over from a running analysis, on ${name}`, async (t) => {
    const page = await (await visitor(t, options)).open("?example=twelve");
    await reach(page, "done");
    await startLongWork(page);
    await analysed(page, () => pick(page, "soil100"));
    await shows(page, ".result:not([inert]) .finding", "100 distinct sequences");

    await startLongWork(page);
    const text = TWELVE.split(/^(?=>)/m)
      .slice(0, 8)
      .join("");
    await analysed(page, () => choose(page, { name: "eight.fasta", text }));
    await shows(page, ".result:not([inert]) .finding", "these 4 species");
    assert.equal(await page.locator(".alert, .progress").count(), 0);
  });
}

test("a bad file is named with its line, and the previous result stays", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve");
  await reach(page, "done");
  await choose(page, { name: "broken.fasta", text: ">a\nACGTACGT\n>b\nACGT!ACGT\n" });
  await reach(page, "error");
  await shows(page, ".alert", /broken\.fasta.*line 4.*The previous result is still shown/);
  await shows(page, ".result:not([inert]) .finding", "these 6 species");
});

test("no view waits for ever on a selection that the data lacks, or on a sparse matrix", async (t) => {
  const page = await (await visitor(t)).open("?example=twelve&record=none&other=nor&trio=x,y,z");
  const texts = async () => {
    const found = new Map();
    for await (const view of everyView(page)) {
      await settled(page);
      found.set(view, await page.locator(".view").innerText());
    }
    return found;
  };
  await reach(page, "done");
  const lacking = await texts();
  assert.match(lacking.get("otus"), /no sequence or taxon “none”/);
  assert.doesNotMatch(lacking.get("otus"), /Choose another sequence/);

  const text = "Aus_bus_1 Aus_bus_2 0.01\nAus_bus_2 Aus_cus_1 0.025\nAus_cus_1 Aus_cus_2 0.004\n";
  await analysed(page, () => choose(page, { name: "sparse.dist", text }));
  await follow(page, "threshold=97");
  const sparse = await texts();
  for (const view of ["species", "otus", "tree", "algorithms"]) {
    assert.match(sparse.get(view), /needs distances that are missing from this matrix/, view);
  }
});

test("a crashed worker is reported and replaced, and the previous result stays", async (t) => {
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  // Bytes that are no request make the worker panic.
  sabotage(
    site,
    'if (request.files?.names[0] === "soil100.fasta") request.bytes = Uint8Array.of(255)',
  );
  const page = await open("?example=twelve");
  await reach(page, "done");
  await pick(page, "soil100");
  await reach(page, "error");
  await shows(page, ".alert", /crashed.*The previous result is still shown/s);
  await page.getByRole("link", { name: "4 OTUs" }).first().click();
  await shows(page, "#otus-list .extent", "4 rows");
});

test("a worker that runs out of memory says so, and the next one works", async (t) => {
  const { open, site } = await visitor(t);
  // It takes all the memory that is left, which the system only promises, and then the small change.
  const hog = `const { memory } = await engine.default();
    for (let pages = 32768; pages >= 1; pages /= 2) try { memory.grow(pages) } catch {}`;
  sabotage(site, `if (request.files?.names[0] === "genomes.fasta.gz") { ${hog} }`);
  const page = await open("?example=twelve");
  await reach(page, "done");
  await pick(page, "genomes");
  await shows(page, ".alert", /genomes\.fasta\.gz: There is not enough memory.*command line/);
  await choose(page, { name: "large.fasta", text: TWELVE.repeat(2000) });
  await shows(
    page,
    ".alert",
    /ran out of memory.*command line.*The previous result is still shown/,
  );
  await analysed(page, () => pick(page, "familiar"));
  await shows(page, ".finding", "these 90 species");
});

test("twenty analyses leave no more workers, nodes or listeners than four", async (t) => {
  const { open, context } = await visitor(t);
  const page = await open("?example=twelve");
  await reach(page, "done");
  const devtools = await context.newCDPSession(page);
  const held = async () => {
    await devtools.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
    return { nodes, jsEventListeners, workers: page.workers().length };
  };
  const counts = [];
  for (let round = 1; round <= 10; round++) {
    await analysed(page, () => pick(page, "familiar"));
    await analysed(page, () => pick(page, "twelve"));
    if (round === 2 || round === 10) counts.push(await held());
  }
  for (const [name, count] of Object.entries(counts[1])) {
    assert.ok(count <= 1.05 * counts[0][name], JSON.stringify(counts));
  }
});

test("a view that waits for the worker on a slow network says so", async (t) => {
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  let release;
  const held = new Promise((go) => (release = go));
  site.alter = (path, body) => (path.includes("/engine/") ? held.then(() => body) : body);
  const page = await open();
  await reach(page, "done");
  await navigate(page, "Explore", "Species");
  await shows(page, ".progress p", "Starting");
  release();
  await shows(page, ".finding", "At 97%, 31 of 90 species");
  await page.locator(".progress").waitFor({ state: "detached" });
});

test("a sentence that waits for a slow worker is not shown under the new setting", async (t) => {
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  sabotage(site, "await globalThis.held");
  const page = await open("?example=twelve&view=species");
  await shows(page, ".finding", "At 97%, 2 of 6 species");
  const inWorkers = (code) => Promise.all(page.workers().map((worker) => worker.evaluate(code)));
  await inWorkers(() => void (globalThis.held = new Promise((go) => (globalThis.release = go))));
  await slideTo(page, 99);
  await page.locator(".finding").waitFor({ state: "hidden" });
  await inWorkers(() => globalThis.release());
  await page.locator(".finding", { hasText: "At 99%, 6 of 6 species" }).waitFor();
});

test("a browser that refuses 4 GB of shared memory, as iOS does, still gets threads", async (t) => {
  const { open, site } = await visitor(t);
  const stingy = `WebAssembly.Memory = class extends WebAssembly.Memory {
    constructor(limits) {
      if (limits.maximum > 16384) throw new RangeError("Out of memory");
      super(limits);
      globalThis.granted = limits.maximum;
    }
  };`;
  site.alter = (path, body) => (/^build-\w+\/worker\.js$/.test(path) ? stingy + body : body);
  const page = await open("?example=twelve&threads=2");
  await shows(page, ".finding", "these 6 species");
  assert.equal(await page.getAttribute("main", "data-threads"), "2");
  const worker = page.workers().find((worker) => worker.url().endsWith("/worker.js"));
  assert.equal(await worker.evaluate(() => globalThis.granted), 16384);
});

test("a pool of threads that cannot start leaves the analysis to one thread", async (t) => {
  const { open, site } = await visitor(t);
  site.alter = (path, body) =>
    path.includes("workerHelpers") ? String(body).replace("new Worker(", "new Missing(") : body;
  const page = await open("?example=twelve&threads=2");
  await shows(page, ".finding", "these 6 species");
  assert.equal(await page.getAttribute("main", "data-threads"), "1");
});
