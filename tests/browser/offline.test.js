// Offline use, installing, and what a new deployment does to a tab that is at work.

import assert from "node:assert/strict";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { analysed, choose, PATIENCE_MS, reach, visitors } from "./support/app.js";
import { follow, shows } from "./support/views.js";
import { DIST, PROJECT } from "./support/server.js";

const visitor = await visitors();
const BUILD = (await readdir(DIST)).find((name) => name.startsWith("build-"));
const NEXT = "build-next";

const buildOf = (page) => page.locator("meta[name=build]").getAttribute("content");

/** Waits until the offline page is that of the first of `builds`, and only they are cached. */
async function cached(page, builds) {
  const read = async () => {
    const names = await caches.keys();
    const cacheName = names.find((name) => !name.includes("build-"));
    const kept = cacheName && (await caches.match(new URL(".", location.href), { cacheName }));
    const of = (text) => /build-\w+/.exec(text)?.[0];
    return [of(kept ? await kept.text() : ""), names.map(of).filter(Boolean).sort()];
  };
  const wanted = [builds[0], builds.toSorted()];
  const end = Date.now() + PATIENCE_MS;
  while (String(await page.evaluate(read)) !== String(wanted) && Date.now() < end)
    await setTimeout(100);
  assert.deepEqual(await page.evaluate(read), wanted);
}

/** A copy of the site as a later build would leave it. */
async function laterDeployment(t) {
  const root = await mkdtemp(join(tmpdir(), "otulab-"));
  t.after(() => rm(root, { recursive: true }));
  await cp(join(DIST, BUILD), join(root, NEXT), { recursive: true });
  await cp(join(DIST, "service-worker.js"), join(root, "service-worker.js"));
  const page = (await readFile(join(DIST, "index.html"), "utf8")).replaceAll(BUILD, NEXT);
  for (const name of ["index.html", `${NEXT}/page.html`]) await writeFile(join(root, name), page);
  return root;
}

test("after one visit, examples, the reference and lessons work with no network", async (t) => {
  const { open, site } = await visitor(t);
  const { promise: shown, resolve: show } = deferred();
  site.alter = async (path, body) => (
    path.endsWith("precomputed/first.bin") && (await shown),
    body
  );
  const first = await open();
  await first.locator("main[data-threads]").waitFor();
  const early = site.served.filter(({ path }) => /examples|lessons|files\.txt/.test(path));
  assert.deepEqual(early, [], "the cache competes with the first result");
  show();
  await cached(first, [BUILD]);
  await first.close();
  await site.close();

  await shows(await open("?example=soil100&view=otus"), ".finding", "100 distinct sequences");
  await shows(await open("?example=soil100&sampling=community"), ".finding", "come from about");
  const lesson = await open("?lesson=paralogs&step=2");
  await shows(lesson, ".opening", "the copies of this genome form 1 OTU.");
  assert.ok(await lesson.evaluate(() => crossOriginIsolated));
});

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}

test("a new deployment leaves an open tab at work, and then replaces the cache whole", async (t) => {
  const { open, site } = await visitor(t);
  const old = await open("?example=twelve");
  await cached(old, [BUILD]);
  await analysed(old, () => choose(old, `${PROJECT}/assets/examples/soil100.fasta`));

  site.root = await laterDeployment(t);
  const fresh = await open("?example=twelve");
  assert.equal(await buildOf(fresh), `${NEXT}/`);
  await cached(fresh, [NEXT, BUILD]);

  // Its files are gone from the host, yet it has the user's data and finds what it had not yet used.
  assert.match(
    await old.getByRole("combobox", { name: "Data", exact: true }).innerText(),
    /soil100\.fasta/,
  );
  await analysed(old, () =>
    old.getByRole("combobox", { name: "Data", exact: true }).selectOption("familiar"),
  );
  assert.equal(await buildOf(old), `${BUILD}/`);

  await old.close();
  await fresh.reload();
  await cached(fresh, [NEXT]);
});

test("a deployment that arrives in part leaves the last whole one for offline use", async (t) => {
  const { open, site } = await visitor(t);
  const page = await open("?example=twelve");
  await cached(page, [BUILD]);
  site.root = await laterDeployment(t);
  const { promise: refused, resolve: refuse } = deferred();
  site.alter = (path, body) => (path.endsWith("soil100.fasta") ? (refuse(), null) : body);
  await page.reload();
  await refused;
  await site.close();

  await page.goto(`${site.url}?example=soil100`);
  await reach(page, "done");
  assert.equal(await buildOf(page), `${BUILD}/`);
});

test("the cache is completed over a network that fails now and then", async (t) => {
  const { open, site } = await visitor(t);
  let failures = 2;
  site.alter = (path, body) => (path.endsWith("soil100.fasta") && failures-- > 0 ? null : body);
  await cached(await open("?example=twelve"), [BUILD]);
  assert.ok(failures < 0);
});

test("a download for the cache gives way to one that the visitor waits for", async (t) => {
  const { site, open } = await visitor(t);
  const asked = [];
  const isFirstExample = (path) => path.endsWith("examples/genomes.fasta.gz");
  const stalled = new Promise((resolve) => {
    site.alter = (path, body) => {
      asked.push(path);
      if (!isFirstExample(path) || asked.filter(isFirstExample).length > 1) return body;
      resolve();
      return new Promise(() => undefined);
    };
  });
  const page = await open();
  await stalled;
  await analysed(page, () => follow(page, "example=twelve"));
  // The stalled download was dropped for that, or the cache could never be completed.
  await cached(page, [BUILD]);
  const wanted = asked.findIndex((path) => path.endsWith("examples/twelve.fasta"));
  assert.ok(wanted < asked.findLastIndex(isFirstExample));
});

test("the browser finds that it can be installed", async (t) => {
  const { open, context, site } = await visitor(t);
  const page = await open("?example=twelve");
  await reach(page, "done");
  const browser = await context.newCDPSession(page);
  const { errors, manifest } = await browser.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl, manifest.scope], [[], site.url, site.url]);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  const obstacles = installabilityErrors.map(({ errorId }) => errorId);
  assert.deepEqual(
    obstacles.filter((id) => id !== "in-incognito"),
    [],
  );
});
