// The first answer, a download and a lesson in Firefox and in WebKit, the engine of Safari.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { locate } from "./support/browsers.js";
import { firefox, openTab, until, webkit } from "./support/engines.js";
import { serve } from "./support/server.js";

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
  });
}
