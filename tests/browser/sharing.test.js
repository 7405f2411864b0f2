// Addresses, class datasets and embedded figures.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import { addressed, everyView, shows, settled, slideTo } from "./support/views.js";
import { PROJECT } from "./support/server.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const TWELVE = readFileSync(`${PROJECT}/assets/examples/twelve.fasta`, "utf8");
const OPEN = { "Access-Control-Allow-Origin": "*" };

/** A teacher's own host. `pages` gives the headers and the body of each path. */
async function host(t, pages) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [headers, body] = pages[decodeURIComponent(request.url)] ?? [OPEN];
    response.writeHead(body ? 200 : 404, headers).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test("the address restores data, settings, threshold and selection, and so does history", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?example=twelve&view=tree");
  await reach(page, "done");
  await analysed(page, () => page.getByLabel("Region").selectOption("v4"));
  await page.getByRole("combobox", { name: "Algorithm", exact: true }).selectOption("fn");
  await page
    .locator('[data-select^="record=GCA_000019025.1&species"]')
    .or(page.locator('[data-select^="record=GCA_000211035.2&species"]'))
    .first()
    .click();
  await slideTo(page, 99.5);
  await addressed(page, "threshold", "99.5");
  const sentence = await shows(
    page,
    ".finding",
    /99\.5% cuts the tree of GCA_\S+ and its neighbours/,
  );

  const copy = await open(new URL(page.url()).search);
  await shows(copy, ".finding", sentence);
  assert.equal(await copy.getByLabel("Region").inputValue(), "v4");
  assert.equal(
    await copy.getByRole("combobox", { name: "Algorithm", exact: true }).inputValue(),
    "fn",
  );

  for (let step = 0; step < 3; step++) await page.goBack();
  await shows(page, ".finding", "97% cuts the tree of all sequences into 4 OTUs");
  for (let step = 0; step < 3; step++) await page.goForward();
  await shows(page, ".finding", sentence);
});

test("the address holds nothing of own files, and a link to them asks for them again", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const file = { name: "secret.fasta", text: TWELVE.replaceAll("GCA_", "secret") };
  const page = await open("?example=twelve");
  await reach(page, "done");
  await analysed(page, () => choose(page, file));
  await page.locator(".tabs").getByRole("link", { name: "OTUs" }).click();
  await page.locator(".pages").getByRole("link", { name: "Tree" }).click();
  await slideTo(page, 99);
  await page.locator('#tree-heat [data-select^="record=secret"]').first().click();
  await shows(page, ".finding", "and its neighbours");
  await page.getByRole("link", { name: "all five algorithms" }).hover();
  const href = await page.getByRole("link", { name: "all five algorithms" }).getAttribute("href");
  assert.doesNotMatch(page.url() + href, /secret|ACGT/);

  const copy = await open(new URL(page.url()).search);
  await shows(copy, ".finding", "Open them again");
  await analysed(copy, () => choose(copy, file));
  await shows(copy, ".finding", "99% cuts the tree of all sequences into 6 OTUs");
});

test("a broken link says what it could not use, and uses the rest", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open(
    "?example=twelve&view=trees&threshold=0.97&colour=<b>red&utm_source=mail",
  );
  const message = await shows(page, ".alert", "Part of this link could not be used");
  assert.match(
    message,
    /view=trees: There is no such view.*threshold=0\.97: .*no setting “colour”/,
  );
  assert.doesNotMatch(message, /utm/);
  await shows(page, ".finding", "these 6 species");
  await shows(
    await open("?example=twelve&view=tree&species=Vibrio"),
    ".notice",
    "no record or taxon “Vibrio”",
  );
});

test("a class dataset loads from the teacher's host, which learns nothing of the visit", async (t) => {
  const { open, context } = await visitor(t);
  const [first, ...rest] = TWELVE.split(/^(?=>)/m);
  const { url, requests } = await host(t, {
    "/class 3b.fasta": [OPEN, TWELVE],
    "/a.fa": [OPEN, first],
    "/b.fa": [OPEN, rest.join("")],
  });
  await context.addCookies([{ name: "session", value: "1", url }]);
  const page = await open(`?data=${url}/class%203b.fasta&view=tree&threshold=99`);
  await shows(page, ".finding", "into 6 OTUs");
  await shows(page, "option:checked, select", "class 3b.fasta");
  await analysed(page, () => page.getByLabel("Region").selectOption("v4"));
  assert.deepEqual(
    requests.map(({ method, headers }) => [method, headers.cookie, headers.referer]),
    [["GET", undefined, undefined]],
  );
  await shows(await open(`?data=${url}/a.fa&data=${url}/b.fa`), ".finding", "these 6 species");
});

test("a class dataset that cannot be had names the cause", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const { url } = await host(t, {
    "/closed.fa": [{}, TWELVE],
    "/preview": [{ ...OPEN, "Content-Type": "text/html" }, "<p>Sign in"],
  });
  for (const [data, cause] of [
    [`${url}/closed.fa`, "does not let other sites read it"],
    [`${url}/preview`, "It is a web page"],
    [`${url}/gone.fa`, "error 404"],
    ["data:,>a", "starting with https://"],
  ]) {
    const page = await open(`?data=${data}`);
    await shows(page, ".alert", cause);
    await page.close();
  }
});

test("a figure's embed code shows it alone in another site's page", async (t) => {
  const { open, context } = await visitor(t);
  const page = await open("?example=twelve&view=tree&threshold=99");
  await page.getByRole("button", { name: "Embed" }).click();
  const code = await shows(page, ".snippet", "<iframe");
  const { url } = await host(t, {
    "/": [{ "Content-Type": "text/html" }, `<h1>Week 3</h1>${code}`],
  });
  await page.goto(url);
  const frame = page.frameLocator("iframe");
  assert.match(
    await frame.locator("#tree-heat svg").getAttribute("aria-label"),
    /99% cuts it into 6 OTUs/,
  );
  assert.equal(
    await frame.locator(":is(header, footer, nav, .dock, .finding, select):visible").count(),
    0,
  );

  const opened = context.waitForEvent("page");
  await frame.locator('[data-select*="record=GCA_000013425.1&other=GCA_000011925.1"]').click();
  await shows(await opened, ".finding", "98.8% identical");
});

test("figures of own files offer downloads, and no embedding", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve");
  await reach(page, "done");
  await analysed(page, () => choose(page, { name: "mine.fasta", text: TWELVE }));
  const buttons = await page.locator("#answer-otus .tools button").allInnerTexts();
  assert.deepEqual(buttons, ["Table", "SVG", "PNG", "TSV"]);
});

test("every figure of every view embeds, and no request leaves the site", async (t) => {
  const { open, context, site } = await visitor(t);
  const elsewhere = [];
  context.on("request", (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(new URL(site.url).origin)
    )
      elsewhere.push(request.url());
  });
  const page = await open("?example=twelve&threshold=97.3");
  await reach(page, "done");
  const figures = [];
  for await (const view of everyView(page)) {
    await settled(page);
    const ids = await page.locator(".figure:visible").evaluateAll((all) => all.map(({ id }) => id));
    figures.push(...ids.map((id) => [view, id]));
  }
  assert.ok(figures.length > 20);
  for (const [view, id] of figures) {
    await page.evaluate((query) => {
      history.pushState(null, "", query);
      dispatchEvent(new PopStateEvent("popstate"));
    }, `?example=twelve&threshold=97.3&view=${view}&embed=${id}`);
    await page.locator(`.embed #${id}.embedded svg`).waitFor();
    await settled(page);
    assert.equal(await page.locator(":is(.figure, .finding, nav):visible").count(), 1, id);
  }

  const own = await open("?lesson=identity");
  await shows(own, "h1", "Change one letter");
  await analysed(own, () => choose(own, { name: "own.fasta", text: TWELVE }));
  assert.deepEqual(elsewhere, []);
});

test("the menu offers whatever lies in assets/examples", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve");
  const options = page.getByRole("combobox", { name: "Data", exact: true }).locator("option");
  const names = readdirSync(`${PROJECT}/assets/examples`).map((file) => file.split(".")[0]);
  const offered = await options.evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(new Set(offered), new Set(names));
});
