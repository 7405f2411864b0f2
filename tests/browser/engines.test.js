// The first answer, a lesson and a whole job in Firefox and in WebKit, the engine of Safari.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { locate } from "./support/browsers.js";
import { otulab } from "./support/cli.js";
import { firefox, openTab, until, webkit } from "./support/engines.js";
import { PROJECT, serve } from "./support/server.js";

const withoutWebKit =
  !(locate("webkit") && locate("xvfb")) &&
  "WebKitWebDriver and Xvfb are not both here. Only Linux has them: webkit2gtk-driver and xvfb on Debian.";

for (const [name, engine, skip] of [
  ["Firefox", firefox, false],
  ["WebKit", webkit, withoutWebKit],
]) {
  test(name, { skip }, async (t) => {
    const { evaluate, downloads, ...tab } = await openTab(t, engine);
    const site = await serve();
    t.after(site.close);
    const find = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
    const shows = (selector, text) =>
      until(`${text} in ${selector}`, async () =>
        text.test(await evaluate(`${find(selector)}.innerText`)),
      );
    // The middle of the window is clear of the slider's bar.
    const click = async (selector) => {
      await evaluate(`${find(selector)}.scrollIntoView({ block: "center" })`);
      await tab.click(selector);
    };
    // The first visit reloads, which would fail a navigation of the driver's.
    const visit = (query) =>
      evaluate(`void setTimeout(() => location.assign("${site.url}${query}"))`);

    await t.test("gives the first answer", async () => {
      await visit("?threads=2");
      await shows('main[data-state="done"]', /99\.3%.*50 OTUs/s);
    });

    await t.test("saves a figure as a table and as a picture", async () => {
      const saved = async (button, file, isWhole) => {
        await click(`#answer-otus .tools > button:nth-of-type(${button})`);
        await until(file, () => isWhole.test(readFileSync(join(downloads, file), "latin1")));
      };
      await saved(4, "answer-otus.tsv", /^97(\.0)?\t.*\b50\b/m);
      await saved(3, "answer-otus.png", /^.PNG.{5000,}IEND/s);
    });

    await t.test("takes a student through a step, and keeps the answer", async () => {
      await visit("?lesson=threshold&threads=2");
      await shows(".cue", /At 100% there are 10 OTUs/);
      await until("the tree", () => evaluate(`!!${find("#tree-heat svg")}`));
      assert.equal(await evaluate(`${find(".view .finding")}.offsetHeight`), 0);
      await click(".choices button");
      await shows(".opening", /Show me/);
      await click(".cue .controls button");
      await shows(".closing", /At 97% there are 4 OTUs/);
      await shows(".verdict", /Right/);
      await visit("?view=answers&threads=2");
      await shows(".answered", /You said: Fewer than 6/);
    });

    await t.test("analyses on two threads", async () => {
      await visit("?example=twelve&threads=2");
      await shows('main[data-state="done"] .dock', /6 species/);
      assert.equal(await evaluate(`${find("main")}.dataset.threads`), "2");
    });

    await t.test("opens a study, moves the slider, and saves its table and a picture", async () => {
      const study = ["assets/examples/soil100.fasta", "tests/fixtures/samples/counts.tsv"].map(
        (path) => join(PROJECT, path),
      );
      await tab.choose(study);
      await shows('main[data-state="done"] .finding', /At 97%/);
      await evaluate(`((slider) => {
        slider.value = 98;
        for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type, { bubbles: true }));
      })(${find("#threshold")})`);
      await shows(".finding", /At 98%/);
      const figure = await until("a figure", () =>
        evaluate(`${find(".figure .sheet svg")}.closest("figure").id`),
      );
      await click(`#${figure} .tools > button:nth-of-type(3)`);
      await until("the picture", () =>
        /^.PNG.{5000,}IEND/s.test(readFileSync(join(downloads, `${figure}.png`), "latin1")),
      );

      await click('nav.tabs a[data-select^="view=data"]');
      await until("the link", () =>
        click('nav.pages a[data-select^="view=downloads"]').then(() => true),
      );
      await shows(".view", /Single files/);
      await until("the single files", () => click(".view summary").then(() => true));
      await until("the button", () =>
        evaluate(`!![...document.querySelectorAll("button")]
          .find((button) => button.innerText.startsWith("otu-table.tsv") && !button.disabled)
          .toggleAttribute("data-wanted", true)`),
      );
      await click("[data-wanted]");
      const table = otulab("export", ...study, "--threshold=98", "--format=table");
      await until(
        "the table",
        () => readFileSync(join(downloads, "otu-table-an-98.tsv"), "utf8") === table,
      );
    });

    await t.test("analyses on one thread where the page is not isolated", async () => {
      const plain = await serve();
      t.after(plain.close);
      plain.alter = (path, body) => (path === "service-worker.js" ? null : body);
      await evaluate(`void setTimeout(() => location.assign("${plain.url}?example=twelve"))`);
      await shows('main[data-state="done"][data-threads="1"] .dock', /6 species/);
      assert.equal(await evaluate("crossOriginIsolated"), false);
    });
  });
}
