// Walks every lesson, and checks what a student and a teacher can do with them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { visitors } from "./support/app.js";
import { predict } from "./support/lessons.js";
import { addressed, shows, settled, slideTo } from "./support/views.js";
import { PROJECT } from "./support/server.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };

/** The right answers, as `docs/teaching.md` gives them. A lesson that is not here is only walked. */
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
    "No, the odds will be lower",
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
    "It has over five times as many",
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

for (const file of readdirSync(`${PROJECT}/assets/lessons`)) {
  const name = file.replace(/^\d+-|\.\w+$/g, "");
  test(`the lesson “${name}” can be walked to its end, with one wrong answer`, async (t) => {
    const page = await (await visitor(t, PLAIN)).open(`?lesson=${name}`);
    await page.locator("#step").waitFor();
    const steps = await page.locator(".step-heading li").count();
    const verdicts = [];
    for (let step = 0; step < steps; step++) {
      await shows(page, '[aria-current="step"]', String(step + 1));
      await page.getByText("Working out the numbers").waitFor({ state: "detached" });
      assert.deepEqual(await page.locator(".opening .notice:not(:empty)").allInnerTexts(), []);
      if (await page.locator(".cue :is(input, .choices)").count()) {
        await predict(page, ANSWERS[name]?.[step], step === 1);
      }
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
      await page.locator(".onward .primary").click();
    }
    await page.getByRole("link", { name: "Learn" }).click();
    await shows(page, ".lessons > div", "Finished");
    const expected = ANSWERS[name]?.map((_, step) => (step === 1 ? "Not quite" : "Right"));
    if (expected) assert.deepEqual(verdicts, expected);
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
  await shows(page, ".lessons > div", "1 of 5 steps done");
  await page.getByRole("link", { name: /answers/ }).click();
  await page.getByLabel("Name", { exact: true }).fill("A <i>student");
  await page.reload();
  await page.emulateMedia({ media: "print" });
  const sheet = await shows(page, "body", "Lesson 5. Same species?");
  assert.match(sheet, /A <i>student.*You said: 80 %\. Not quite\. The answer: 0%\..*Not answered/s);
  assert.doesNotMatch(sheet, /Erase all|Glossary/);

  await page.emulateMedia({ media: "screen" });
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Erase all" }).click();
  await shows(page, ".answered", "Nothing yet");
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
  await page.getByRole("link", { name: "My answers" }).click();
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
  await shows(page, ".opening .notice", /at line 6 of its file.*There is no value “outs”/);

  await shows(
    await open("?lesson=identity"),
    ".alert",
    "2-identity.md. Line 4: “Question:” is no field",
  );
  await shows(await open("?lesson=threshold&step=9"), ".alert", "It has no step 9: the last is 5");
  await shows(await open("?lesson=nine"), ".alert", "There is no lesson “nine”");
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
