// Species names are in italics in every table.

import assert from "node:assert/strict";
import { test } from "node:test";

import { reach, visitors } from "./support/app.js";
import { otulab } from "./support/cli.js";
import { everyView, settled } from "./support/views.js";

const visitor = await visitors();

/** The headings of the columns in which one of the names is upright, and how many names are italic. */
const scan = (page, names) =>
  page.evaluate((names) => {
    const found = { upright: [], italic: 0 };
    for (const cell of document.querySelectorAll(".data-table td")) {
      const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        if (!names.some((name) => texts.currentNode.data.includes(name))) continue;
        const heading = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
        if (getComputedStyle(texts.currentNode.parentElement).fontStyle === "italic")
          found.italic++;
        else found.upright.push(`${cell.closest(".data-table").id}: ${heading}`);
      }
    }
    return found;
  }, names);

for (const example of ["familiar", "soil100", "plate"]) {
  test(`no table of ${example} has a species name upright`, async (t) => {
    const { open } = await visitor(t);
    const page = await open(`?example=${example}`);
    await reach(page, "done");
    const nearest = otulab("identify", "--example", example);
    const names = [...new Set(nearest.match(/\b[A-Z][a-z]{4,} [a-z]{4,}\b/g))];
    const upright = new Set();
    let italic = 0;
    for await (const view of everyView(page)) {
      // The simulator's table has the ids of sequences, which are not names of taxa.
      if (view === "simulator") continue;
      await settled(page);
      const found = await scan(page, names);
      found.upright.forEach((column) => upright.add(column));
      italic += found.italic;
    }
    assert.deepEqual([...upright], []);
    assert.ok(italic > 0);
  });
}
