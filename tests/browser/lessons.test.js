// Walks every lesson, and checks what a student and a teacher can do with them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { choose, visitors } from "./support/app.js";
import { predict } from "./support/lessons.js";
import { addressed, finished, shows, settled, slideTo } from "./support/views.js";
import { PROJECT } from "./support/server.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };

/** The right answers. A lesson that is not here is only walked. */
const ANSWERS = {
  otu: [
    "8",
    "3",
    "No, E. coli and Salmonella will be more alike",
    "No, some species will share an OTU",
  ],
  identity: ["95", "No, it depends on the program", "97% or more"],
  algorithms: ["3", "More", "Some of both", "No, the order matters", "No", "No"],
  threshold: ["Fewer than 6", "99", "Fewer than 80", "Higher still", "Higher, nearer to 100%"],
  "same-species": [
    "0",
    "Much less often than that",
    "No, the probability will be lower",
    "It will fall",
    "No, the gaps are in different places",
  ],
  triplet: ["0", "No", "More than that", "Much lower: under 0.7"],
  paralogs: ["99% or less", "5", "Yes, they could", "5"],
  reads: [
    "Fewer than species",
    "A hundred or more",
    "Raise it further",
    "0",
    "The top species has over 5 times as many",
  ],
  "one-letter": [
    "Fewer than half",
    "Yes, even without any reading error",
    "It would fall",
    "Less likely",
    "Between a quarter and 90%",
  ],
  isolates: [
    "Whether another species fits about as well",
    "More than five",
    "It may be new, but first rule out a bad read",
    "29",
  ],
};

/** Every part that a finished step names is visible, and so is every control that it tells the student to use. */
async function assertInvited(page, text) {
  const named = [...text.matchAll(/^(?:Show|Reveal): (.*)/gm)].flatMap(([, names]) =>
    names.split(", "),
  );
  const selectors = { slider: "#threshold", best: ".sheet", details: ".sheet" };
  if (named.includes("triplets-triangles"))
    await page.locator("#triplets-triangles [data-select]").first().click();
  for (const name of named) {
    await page
      .locator(selectors[name] ?? `#${name}, .${name}`)
      .filter({ visible: true })
      .first()
      .waitFor();
  }
  const action = text.match(/^Do: (.*)/m)?.[1] ?? "";
  if (/Drag the (threshold|slider)/.test(action))
    assert.ok(await page.locator("#threshold").isEnabled());
  const [, control] = action.match(/“(.*?)”/) ?? [];
  if (control && control !== "Assume isolates instead")
    await shows(page, "main :is(button, label, legend)", control);
}

for (const file of readdirSync(`${PROJECT}/assets/lessons`)) {
  const name = file.replace(/^\d+-|\.\w+$/g, "");
  test(`the lesson “${name}” can be walked to its end, with one wrong answer`, async (t) => {
    const page = await (await visitor(t, PLAIN)).open(`?lesson=${name}`);
    await page.locator("#step").waitFor();
    const steps = await page.locator(".step-heading li").count();
    const verdicts = [];
    const written = readFileSync(`${PROJECT}/assets/lessons/${file}`, "utf8")
      .split("\n## ")
      .slice(1);
    for (let step = 0; step < steps; step++) {
      await shows(page, '[aria-current="step"]', String(step + 1));
      await page.getByText("Working out the numbers").waitFor({ state: "detached" });
      assert.deepEqual(await page.locator(".opening .notice:not(:empty)").allInnerTexts(), []);
      await predict(page, ANSWERS[name]?.[step], step === 1);
      const showMe = page.getByRole("button", { name: "Show me" });
      if (await showMe.count()) {
        assert.equal(await page.locator(".verdict").count(), 0, "it tells too early");
        await showMe.click();
      }
      await page.locator(".onward .primary").waitFor();
      verdicts.push((await page.locator(".verdict").textContent()).split(".")[0]);
      await settled(page);
      assert.match(await page.locator(".stage .view").innerText(), /\w/, "it shows nothing");
      assert.doesNotMatch(await page.locator("main").innerText(), /[{}]|\[\[|\*\*/);
      await assertInvited(page, written[step]);
      await page.locator(".onward .primary").click();
    }
    await page.getByRole("link", { name: "Learn" }).click();
    await shows(page, ".lessons > div", "Finished");
    const expected = ANSWERS[name]?.map((_, step) => (step === 1 ? "Not quite" : "Right"));
    if (expected) assert.deepEqual(verdicts.slice(0, -2), expected);
  });
}

test("a step waits for the student's own action, and shows no result before it", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?lesson=threshold&step=1");
  await shows(page, ".cue", "At 100% there are 10 OTUs");
  await settled(page);
  assert.equal(await page.locator("#threshold, .finding:visible").count(), 0);
  await predict(page, "Exactly 6");
  await slideTo(page, 97);
  await shows(page, ".verdict", "Not quite. The answer: Fewer than 6.");
  await shows(page, ".closing", "At 97% there are 4 OTUs");

  const typing = await open("?lesson=identity&step=2");
  await predict(typing, "No, it depends on the program");
  await typing.getByLabel("Sequence B").fill("tacggatgcaagcgtta");
  await shows(typing, ".closing", /you get 85%.*you get 94\.4%.*says 100%/s);
  assert.doesNotMatch(typing.url(), /tacgga/i);
});

test("a copied address and the back button restore the step", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?lesson=identity");
  await page.getByRole("link", { name: "Skip this step" }).click();
  await shows(page, "h1", "Delete three letters");
  const copy = await open(new URL(page.url()).search);
  await shows(copy, "h1", "Delete three letters");
  await shows(copy, "#alignment-sandbox", /^The alignment/);
  assert.match(
    await copy.locator("#alignment-sandbox svg").getAttribute("aria-label"),
    /20 matching/,
  );
  await page.goBack();
  await shows(page, "h1", "Change one letter");
  await page.goForward();
  await addressed(page, "step", "2");
});

test("answers survive a reload, print as a sheet, and can be erased", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?lesson=same-species");
  await page.locator(".cue input").fill("<b>most");
  await page.keyboard.press("Enter");
  await shows(page, ".fault", "Type a number");
  await predict(page, "80 %");
  await shows(page, ".verdict", "Not quite");
  await page.reload();
  await shows(page, ".predicted", "80 %");

  await page.getByRole("link", { name: "Learn" }).click();
  await shows(page, ".lessons > div", "1 of 7 steps done");
  await page.getByRole("link", { name: "Your answers" }).click();
  await page.getByLabel("Name", { exact: true }).fill("A <i>student");
  await page.reload();
  await page.emulateMedia({ media: "print" });
  const sheet = await shows(page, "body", "Lesson 5. Same species?");
  assert.match(sheet, /A <i>student.*You said: 80 %\. Not quite\. The answer: 0%\..*Not answered/s);
  assert.doesNotMatch(sheet, /Erase all|Glossary/);

  await page.emulateMedia({ media: "screen" });
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Erase all" }).click();
  await shows(page, ".answered", "You have no answers yet");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("the sheet keeps a stored answer whose question has been rewritten since", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=answers");
  await page.evaluate(() =>
    localStorage.setItem(
      "otulab 1 /otulab/ threshold\nRead only a short piece\nWhere will it be for V4?",
      "Where will it be for V4?\nThe same\nHigher, nearer to 100%\nfalse\ntrue",
    ),
  );
  await page.reload();
  await shows(page, ".answered li", /Where will it be for V4\?\s*You said: The same\. Not quite/);
  await page.getByRole("link", { name: "Read only a short piece" }).click();
  await predict(page, "Lower, nearer to 97%");
  await page.getByRole("link", { name: "Learn" }).click();
  await page.getByRole("link", { name: "Your answers" }).click();
  const both = await shows(page, ".answered li", "You said: Lower");
  assert.match(both, /You said: The same/);
});

test("a teacher's text file is a lesson, and a faulty one names its line", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const own = {
    "lessons/1-otu.md":
      "# Mine\r\n## Count\r\nSet: view=otus example=twelve\r\nAsk: Why {otus threshold=99.2}?\r\n" +
      "Why: So.\r\n## Typo\r\nSet: view=otus\r\nSay: {outs}\r\n",
    "lessons/2-identity.md": "# Broken\n## Step\nSet: view=otus\nQuestion: What?\n",
  };
  site.alter = (path, body) => own[path.replace(/^build-\w+\//, "")] ?? body;
  const page = await open("?lesson=otu");
  await shows(page, ".cue", "Why 7?");
  await predict(page, "One species is split");
  await shows(page, ".closing", "So.");
  await page.getByRole("link", { name: "Next step" }).click();
  await shows(page, ".opening .notice", /Line 8: There is no value “outs”/);

  await shows(
    await open("?lesson=identity"),
    ".opening .notice",
    "2-identity.md. Line 4: “Question:” is not a field",
  );
  await shows(
    await open("?lesson=threshold&step=9"),
    ".notice",
    "has no step 9. Its last step is 7",
  );
  await shows(await open("?lesson=nine"), ".notice", "There is no lesson “nine”");
});

test("a term opens its meaning and leads to the glossary, by keyboard", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=traits");
  const term = page.getByRole("button", { name: "tree", exact: true });
  await term.press("Enter");
  await shows(page, ".term-card", "the order in which groups merge");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  await page.locator(".term-card").waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await page.locator(".term-card").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows(page, ".glossary .chosen:focus", /^Tree/);
});

test("the manual's lesson works once its file is in the site", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const [, text] = readFileSync(`${PROJECT}/docs/teaching.md`, "utf8").split("```");
  site.alter = (path, body) => (path.endsWith("1-otu.md") ? text : body);
  const page = await open("?lesson=otu");
  await shows(page, ".opening", "these 100 sequences make 76 OTUs");
  await predict(page, "There will be more");
  await slideTo(page, 99);
  await shows(page, ".verdict", "Right.");
});

test("a lesson does not download the reference for a search that it hides", async (t) => {
  const { open, site } = await visitor(t, PLAIN);
  const page = await open("?lesson=identity&step=3");
  await predict(page, "97% or more");
  await page.locator("#compare-alignment svg").waitFor();
  await page.waitForLoadState("networkidle");
  const fetched = () => site.served.some(({ path }) => path.includes("type-strains"));
  assert.equal(fetched(), false);
  await page.getByRole("link", { name: "Explore this view" }).click();
  await shows(page, ".nearest", "Staphylococcus aureus");
  assert.equal(fetched(), true);
});

test("a dropped lesson is previewed, each mistake names its line, and a mended file shows at once", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?example=twelve");
  const text =
    "# Mine\n## Cut\nSet: view=tree example=twelve\nShow: tree-haet\n\nAn [[OUT]].\n\nAsk: How many?\nAnswer {otus}\n";
  await choose(page, { name: "mine.md", text });
  for (const fault of [
    /Line 4: .*“tree-haet”/,
    /Line 6: .*“OUT”/,
    /Line 9: “Answer” has no colon after it/,
  ])
    await shows(page, ".opening .notice", fault);
  await shows(page, ".cue", /How many\?\s*Your prediction/);
  await choose(page, {
    name: "mine.md",
    text: text.replace("haet", "heat").replace("OUT", "OTU").replace("Answer", "Answer:"),
  });
  await page.locator("#tree-heat svg").waitFor();
  await page.reload();
  await predict(page, "4");
  await shows(page, ".verdict", "Right.");
  await finished(page);
  assert.equal(await page.locator(".opening .notice:not(:empty)").count(), 0);
});

test("a lesson's address survives its error, and a reload shows the corrected file", async (t) => {
  const { open, context } = await visitor(t, PLAIN);
  let body = "# Ours\n## Count\nSet: view=otus\nQuestion: Why?\n";
  await context.route(/^https:/, (route) =>
    route.fulfill({ headers: { "access-control-allow-origin": "*" }, body }),
  );
  const page = await open("?lesson=https://example.org/ours.md");
  await shows(page, ".opening .notice", "Line 4");
  body = body.replace("Question", "Ask");
  await page.reload();
  await shows(page, ".cue", "Why?");
});

test("answers that were stored by title go to their own steps, in the lesson's order", async (t) => {
  const { open, context } = await visitor(t, PLAIN);
  const step = (title, question) => `## ${title}\nSet: view=glossary\nAsk: ${question}\n`;
  const body = `# Ours\n${step("Zebra", "One?")}${step("Again", "Two?")}${step("Again", "Three?")}${step("Again", "Two?")}`;
  await context.route(/^https:/, (route) =>
    route.fulfill({ headers: { "access-control-allow-origin": "*" }, body }),
  );
  const page = await open("?view=answers");
  await page.evaluate(() => {
    for (const [title, question] of [
      ["Zebra", "One?"],
      ["Again", "Two?"],
      ["Again", "Three?"],
    ]) {
      localStorage.setItem(
        `otulab 1 /otulab/ https://example.org/a.md\n${title}\n${question}`,
        `${question}\nto ${question}\n\nfalse\ntrue`,
      );
    }
    localStorage.setItem(
      "otulab 1 /otulab/ threshold\nA title that is gone\nWhy?",
      "Why?\nSo\n\nfalse\ntrue",
    );
  });
  await shows(await open("?lesson=https://example.org/a.md&step=3"), ".predicted", "to Three?");
  await predict(await open("?lesson=https://example.org/a.md&step=4"), "anew");
  await page.reload();
  await shows(page, ".answered", /to One\?.*to Two\?.*to Three\?.*anew.*You said: So/s);
});

test("a double click or a double tap on “Next step” does not answer the next step", async (t) => {
  for (const options of [
    {},
    { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  ]) {
    const page = await (await visitor(t, { ...PLAIN, ...options })).open("?lesson=identity");
    await shows(page, ".cue", "If one letter");
    await page.getByRole("link", { name: "Skip this step" }).click();
    const choice = page.locator(".choices button").first();
    await choice.waitFor();
    if (options.hasTouch) {
      const isHit = await choice.evaluate((button) => {
        button.closest(".cue").getAnimations()[0].currentTime = 250;
        return getComputedStyle(button).pointerEvents !== "none";
      });
      assert.equal(isHit, false);
    } else {
      await choice.dispatchEvent("click", { detail: 2 });
      await page
        .getByRole("link", { name: "Skip this step" })
        .dispatchEvent("click", { detail: 2 });
    }
    await shows(page, "h1", "Delete three letters");
    await predict(page, "No, it depends on the program");
  }
});

test("the threshold's line in a tree can be dragged, and 0.95 is taken for 95%", async (t) => {
  const { open } = await visitor(t, PLAIN);
  const page = await open("?lesson=threshold");
  await predict(page);
  await finished(page);
  const grip = page.locator("[data-grip]");
  const [{ x, y, width }, span] = [await grip.boundingBox(), await grip.getAttribute("data-grip")];
  await page.mouse.move(x + width - 3, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + width - 3 - (3 * width) / span, y + 8, { steps: 6 });
  await page.mouse.up();
  await shows(page, ".closing", "At 97% there are 4 OTUs");

  const first = await open("?lesson=identity");
  await predict(first, "0.95");
  await first.getByRole("button", { name: "Show me" }).click();
  await shows(first, ".verdict", "Right.");
});
