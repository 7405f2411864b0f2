// Addresses, class datasets and embedded figures.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { analysed, choose, reach, visitors } from "./support/app.js";
import {
  addressed,
  everyView,
  finished,
  follow,
  navigate,
  saved,
  settled,
  shows,
  slideTo,
} from "./support/views.js";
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
  await navigate(page, "Explore", "OTUs", "tree");
  await slideTo(page, 99);
  await page.locator('#tree-heat [data-select^="record=secret"]').first().click();
  await shows(page, ".finding", "and its neighbours");
  await page.getByRole("link", { name: "all five algorithms" }).hover();
  const href = await page.getByRole("link", { name: "all five algorithms" }).getAttribute("href");
  assert.doesNotMatch(page.url() + href, /secret|ACGT/);

  const copy = await open(new URL(page.url()).search);
  await shows(copy, ".finding", "Open the files to see the result");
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
    "no sequence or taxon “Vibrio”",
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
    [`${url}/preview`, "leads to a web page"],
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

  const address = frame.getByLabel("Or copy the address");
  assert.match(await address.inputValue(), /^http(?!.*embed).*view=tree/);

  const opened = context.waitForEvent("page");
  await frame.locator('[data-select*="record=GCA_000013425.1&other=GCA_000011925.1"]').click();
  await shows(await opened, ".finding", "98.8% identical");
  assert.match(await address.inputValue(), /view=compare/);
});

test("a figure that no other page could show has no embed, and says why", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const refuses = async (page, id, reason) => {
    await page.locator(id).getByRole("button", { name: "Why no embed?" }).click();
    await shows(page, `${id} .aside`, reason);
    assert.equal(await page.locator(".snippet").count(), 0);
  };
  const page = await open("?example=twelve&view=alignment");
  await page.getByRole("button", { name: "Embed", exact: true }).waitFor();
  await page.getByLabel("Sequence B").fill("GATTACAGATTACA");
  await refuses(page, "#alignment-sandbox", "stay in this tab");
  await addressed(page, "typed", "1");
  assert.doesNotMatch(page.url(), /GATTACA/);
  await shows(await open(new URL(page.url()).search), ".notice", "built-in pair instead");

  await page.getByRole("link", { name: "pick or paste a pair" }).click();
  await page.getByRole("button", { name: "Embed", exact: true }).waitFor();
  await page.getByLabel("Paste", { exact: true }).check();
  await page.getByLabel("Sequence A").fill(">a\nGATTACAGATTACA\n>b\nGATTACAGATTACA");
  await refuses(page, "#compare-alignment", "stay in this tab");

  await page.locator(".tabs").getByRole("link", { name: "Answer" }).click();
  await analysed(page, () => choose(page, { name: "mine.fasta", text: TWELVE }));
  await refuses(page, "#answer-otus", "stay in this tab");
});

/** Shows an address in an open page, as a link would, without loading the app again. */
async function visit(page, address) {
  await page.evaluate((address) => {
    history.pushState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  }, address);
  await settled(page);
}

/** Moves a switch, a choice, a slider and a stepper of a view, and selects a mark, where it has them. */
async function changeControls(page) {
  for (const selector of [
    ".segments label:last-child input:not([name=paste])",
    "input[type=checkbox]",
    "input[type=range]",
    "button",
    ".figure [data-select]:not([data-select*='view='], [data-select*='example='], a)",
  ]) {
    const isChanged = await page.evaluate((selector) => {
      const control = [...document.querySelectorAll(`.view ${selector}`)].findLast(
        (it) =>
          it.checkVisibility() &&
          (selector !== "button" || /^(Next move|Simulate again|Pin)/.test(it.innerText)),
      );
      if (control?.type === "range") control.stepDown();
      if (control?.type === "range") control.dispatchEvent(new Event("change", { bubbles: true }));
      return control?.dispatchEvent(new MouseEvent("click", { bubbles: true })) !== undefined;
    }, selector);
    if (isChanged) await settled(page);
  }
}

/** Each figure in sight: what it says, its embed's address, and the height of that frame here. */
const figures = (page) =>
  page.locator(".figure:visible").evaluateAll(async (all) => {
    for (const figure of all)
      figure.querySelector(".tools > :last-child[aria-expanded=false]")?.click();
    await new Promise(requestAnimationFrame);
    return all.map((figure) => {
      const course = document.body.appendChild(document.createElement("div"));
      course.innerHTML = figure.querySelector(".snippet").textContent.replace("src=", "data-src=");
      const { dataset, offsetHeight } = course.querySelector("iframe");
      course.remove();
      const parts = ["figcaption", ".sheet svg", ".aside"].map((it) => figure.querySelector(it));
      const says = [parts[1].ariaLabel, ...parts.map((it) => it.textContent)];
      return {
        id: figure.id,
        says,
        address: dataset.src,
        height: offsetHeight,
        width: figure.offsetWidth,
      };
    });
  });

test("every figure, with its controls changed, embeds as it is seen and fits its frame; no request leaves the site", async (t) => {
  const { open, context, site } = await visitor(t, { viewport: { width: 360, height: 800 } });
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
  const start = "?example=twelve&threshold=98.8&method=fn";
  const [page, reader] = await Promise.all([open(start), open(start)]);
  await reach(page, "done");
  const embedded = [];
  const compare = async () => {
    await settled(page);
    await changeControls(page);
    for (const { id, says, address, height, width } of await figures(page)) {
      await visit(reader, address);
      const [needed, others] = await reader
        .locator(`#${id}.embedded svg`)
        .evaluate(() => [
          document.querySelector("main").offsetHeight,
          [...document.querySelectorAll(".finding, .alert, nav")].filter((it) =>
            it.checkVisibility(),
          ).length,
        ]);
      // Ticks and labels follow the width.
      await reader.locator(".embedded").evaluate(async (figure, width) => {
        figure.style.minWidth = figure.style.maxWidth = `${width}px`;
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      }, width);
      assert.deepEqual(
        (await figures(reader)).map((it) => it.says),
        [says],
        id,
      );
      await reader.locator(".embedded").evaluate((figure) => {
        figure.removeAttribute("style");
        figure.querySelector(".tools > :last-child").click();
      });
      assert.equal(others, 0, id);
      assert.ok(needed <= height, `${id} needs ${needed} pixels, and has ${height}`);
      embedded.push(id);
    }
  };
  for await (const view of everyView(page)) {
    await addressed(page, "view", view);
    await compare();
  }
  await visit(page, "?example=familiar&view=triplets");
  await compare();
  assert.ok(embedded.length > 30 && embedded.includes("triplets-triangles"), String(embedded));

  const own = await open("?lesson=identity");
  await shows(own, "h1", "Change one letter");
  await analysed(own, () => choose(own, { name: "own.fasta", text: TWELVE }));
  assert.deepEqual(elsewhere, []);
});

test("an embed says that its figure is missing only if it is", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&embed=triplets-none");
  await shows(page, ".notice", "no figure “triplets-none”");
  await visit(page, "?example=familiar&embed=triplets-triangles");
  await page.locator("#triplets-triangles svg").waitFor();
  await finished(page);
  assert.equal(await page.getByText("no figure").count(), 0);
});

test("Back restores a table's page and a link's threshold, and a filter ends with its subject", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=soil100&view=otus&threshold=100");
  const [list, records] = [page.locator("#otus-list"), page.locator("#otus-records")];
  await list.getByRole("button", { name: "Next" }).click();
  await shows(page, "#otus-list .extent", "21–40");
  await follow(page, "view=scores");
  await page
    .locator(
      '#scores-otus [data-select="threshold=98.0"], #scores-otus [data-select="threshold=98"]',
    )
    .first()
    .dispatchEvent("click");
  await shows(page, ".reading", "98");
  await page.goBack();
  await shows(page, ".reading", "100");
  await page.locator("#scores-otus").waitFor();
  await page.goBack();
  await shows(page, "#otus-list .extent", "21–40");

  await list.getByRole("searchbox").fill("soilclone.33");
  await shows(page, "#otus-list .extent", "1 row");
  const lines = async (name) =>
    (await saved(list.getByRole("button", { name }))).trim().split("\n").length;
  assert.equal(await lines("Download TSV of the filtered rows"), 2);
  assert.equal(await lines("Download TSV of all rows"), 101);
  await list.locator("td a, th a").first().click();
  await records.waitFor();
  await slideTo(page, 99.9);
  await shows(page, "#otus-list .table-title", "99.9%");
  assert.equal(await list.getByRole("searchbox").inputValue(), "soilclone.33");
  await page.getByRole("combobox", { name: "Algorithm", exact: true }).selectOption("fn");
  await shows(page, "#otus-list .extent", "1–20");
  assert.doesNotMatch(page.url(), /rows=/);
});

test("a link shows the species that stayed on screen as the slider moved", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?example=twelve&view=species&threshold=98.8");
  await shows(page, "#species-tangle figcaption", "Staphylococcus aureus");
  await slideTo(page, 100);
  await addressed(page, "shown", "Staphylococcus aureus");
  const copy = await open(new URL(page.url()).search);
  await shows(copy, "#species-tangle figcaption", /Staphylococcus aureus.*100%/);
});

test("a default that is chosen again is no setting", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve&rank=genus&seed=0");
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  assert.deepEqual(await page.locator(".chip").allInnerTexts(), ["Rank: genus"]);
  await page.getByLabel("Rank that OTUs should match").selectOption("species");
  await page.locator(".chip").waitFor({ state: "detached" });
  assert.equal(new URL(page.url()).search, "?example=twelve");
});

test("a file's page on GitHub, or its Raw button, stands for the file", async (t) => {
  const { open, context } = await visitor(t, PLAIN);
  const asked = [];
  await context.route(/^https:/, (route) => {
    asked.push(route.request().url());
    return route.fulfill({ headers: OPEN, body: TWELVE });
  });
  for (const path of ["blob/main/week/3.fa?plain=1", "raw/refs/heads/main/3.fa"]) {
    await shows(await open(`?data=https://github.com/a/b/${path}`), ".finding", "these 6 species");
  }
  const raw = "https://raw.githubusercontent.com/a/b";
  assert.deepEqual(asked, [`${raw}/main/week/3.fa`, `${raw}/refs/heads/main/3.fa`]);
});

test("the menu offers whatever lies in assets/examples", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve");
  const options = page.getByRole("combobox", { name: "Data", exact: true }).locator("option");
  const names = readdirSync(`${PROJECT}/assets/examples`, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name.split(".")[0]);
  const offered = await options.evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(new Set(offered), new Set(names));
});

test("a lesson loads from an address, says whose it is, and can neither run code nor read own files", async (t) => {
  const step = (set) =>
    `# Ours\n\nOur lesson.\n\n## Count\n\nSet: view=answer ${set}\n\n<img src=x onerror=alert(1)> [Go](javascript:alert(1)) {otus} OTUs.\n\nAsk: More at 99%?\nChoice: More\nRight: yes\nChoice: Fewer\n\nWhy: Stricter.\n`;
  const { url, requests } = await host(t, {
    "/ours.md": [OPEN, step("example=twelve threshold=97")],
    "/nosy.md": [OPEN, step("own=1")],
  });
  const { open } = await visitor(t, PLAIN);
  const page = await open(`?lesson=${url}/ours.md`);
  await shows(page, ".guest", `This lesson is from ${new URL(url).host}/ours.md`);
  await shows(page, ".opening p", /<img src=x.*\d+ OTUs/);
  assert.equal(await page.locator('.opening :is(img, a[href^="javascript"])').count(), 0);
  await page.locator(".opening").getByRole("button", { name: "More", exact: true }).click();
  const sheet = await open("?view=answers");
  await shows(sheet, ".answered", /ours\.md[^]*You said: More/);
  assert.equal(requests.length, 1);
  await shows(await open(`?lesson=${url}/nosy.md`), ".notice", "is not allowed to read");
});
