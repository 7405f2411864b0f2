// A teacher sets a practical, a made-up class hands it in, and the teacher gets the marks.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { choose, visitors } from "./support/app.js";
import { predict } from "./support/lessons.js";
import { PROJECT } from "./support/server.js";
import { follow, saved, shows } from "./support/views.js";

const visitor = await visitors();
const PLAIN = { serviceWorkers: "block" };
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** The right answer to a check of lesson 2, worked out from its text as a student would. */
function solve(text) {
  const [a, b] = text.match(/[ACGT]{16,}/g) ?? [];
  if (a) return (100 * [...a].filter((letter, at) => letter === b[at]).length) / a.length;
  const matches = Number(text.match(/match in (\d+)/)[1]);
  return (100 * matches) / (matches + 1);
}

test("a class of 80 goes from the teacher's link to the right marks", async (t) => {
  const teacher = await (await visitor(t, PLAIN)).open("?view=class");
  await teacher.getByLabel("Lesson 2. What is identity?").check();
  await teacher.getByLabel("Hidden").check();
  const link = new URL(await shows(teacher, ".snippet", "feedback=hidden"));

  const folder = mkdtempSync(join(tmpdir(), "otulab-class-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const page = await (await visitor(t, PLAIN)).open(link.search);
  await shows(page, ".finding", "Your teacher has set 1 lesson");
  const [expected, questions, files] = [[], new Set(), []];
  for (let student = 0; student < 80; student++) {
    const id = `s${String(student).padStart(2, "0")}`;
    const name = student === 7 ? '=SUM(1), "<img src=x>"' : `Student ${student}`;
    // The first check is wrong for every second student. The other is wrong for every fourth, and one skips it.
    const isWrong = [student % 2 === 0, student % 4 === 0];
    await page.evaluate(
      (texts) => {
        const start = "otulab 1 /otulab/ ";
        for (const key of Object.keys(localStorage))
          if (key.includes("\n")) localStorage.removeItem(key);
        for (const [key, text] of Object.entries(texts)) localStorage.setItem(start + key, text);
        dispatchEvent(new StorageEvent("storage"));
      },
      { name, student: id, conclusion: `<b>Reason ${student}</b>` },
    );
    const answer = async (step, title, give) => {
      await follow(page, `lesson=identity&step=${step}`);
      await shows(page, "h1", title);
      // A new step moves the focus to its heading in the next frame, which would swallow the keys.
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.locator(".cue input").fill(give(await shows(page, ".opening", "in percent")));
      await page.locator(".cue input").press("Enter");
    };
    await answer(1, "Change one letter", () => (student < 60 ? "95" : "99 %"));
    for (const [at, title] of ["Work out an identity", "Count a gap as one"].entries()) {
      if (student === 1 && at === 1) continue;
      await answer(4 + at, title, (text) => {
        questions.add(text);
        return isWrong[at] ? "12" : solve(text).toFixed(1);
      });
      await shows(page, ".opening .aside", "not to show the right answer");
    }
    assert.equal(await page.locator(".verdict, .closing .stack").count(), 0);
    await follow(page, "view=answers&lesson=");
    files.push(await saved(button(page, "Save my answers")));
    expected.push([id, isWrong.filter((wrong) => !wrong).length - (student === 1 ? 1 : 0)]);
  }
  assert.equal(questions.size, 16);
  assert.doesNotMatch(files[3].split("Work out")[1], /^(Solution|Right):/m);

  // One student claims marks that the answers do not earn, and there are three files that must not count.
  files[0] = files[0].replaceAll("Finished: yes", "Right: yes\nFinished: yes");
  const others = [
    files[5].slice(0, 300),
    files[6].replace(/Saved: \d+/, "Saved: 2001"),
    "%PDF-1.4",
  ];
  for (const [at, text] of [...files, ...others].entries()) {
    const own = join(folder, "class", `Name_${at}_assignsubmission_file`);
    mkdirSync(own, { recursive: true });
    writeFileSync(join(own, at % 2 ? "renamed.docx" : "answers (1).txt"), text);
  }
  execFileSync("python3", ["-m", "zipfile", "-c", "class.zip", "class"], { cwd: folder });
  await choose(teacher, join(folder, "class.zip"));
  await shows(teacher, ".finding", "80 students");
  const problems = await shows(teacher, ".problems", "3 files need checking");
  for (const said of [
    /Name_80_.*end of the file/,
    /Name_81_.*also handed in/,
    /Name_82_.*not a file of answers/,
  ])
    assert.match(problems, said);
  assert.match(
    await shows(teacher, "#class-checks tbody", "Work out"),
    /^2\.4 Work out an identity\s+50%\s+0\s+12 \(40 students\)\s+2\.5 .*74%\s+1\s+12 \(20 students\)/,
  );

  await teacher.getByLabel("Predictions").check();
  assert.match(await shows(teacher, ".poll", "Change one letter"), /95\s+60\s+99\s+20/);
  assert.doesNotMatch(await teacher.locator("main").innerText(), /Student \d|Name_/);
  await teacher.getByLabel("Written answers").check();
  await shows(teacher, ".essays", "<b>Reason 9</b>");
  await teacher.getByLabel("Mark for Student 9 (s09)").fill("1.5");
  expected[9][1] += 1.5;
  await teacher.getByLabel("Marks", { exact: true }).check();
  const [header, ...rows] = (await saved(button(teacher, "Download marks.csv")))
    .trim()
    .split("\r\n");
  assert.equal(header, "Student,ID,SIS User ID,SIS Login ID,Section,OTU Lab");
  assert.deepEqual(
    rows.map((row) => [row.split(",").at(-3), Number(row.split(",").at(-1))]),
    expected,
  );
  assert.ok(rows[7].startsWith(`"'=SUM(1), ""<img src=x>""",`));
  assert.equal(await teacher.locator("main :is(img, b)").count(), 0);

  const home = await (await visitor(t, PLAIN)).open("?example=twelve");
  await choose(home, { name: "answers.txt", text: files[1] });
  await shows(home, ".notice", "You have not answered 1 check");
  assert.equal(
    (await saved(button(home, "Save my answers"))).replace(/Saved.*/, ""),
    files[1].replace(/Saved.*/, ""),
  );
});

test("every case of every check has a right answer", async (t) => {
  const checks = readdirSync(`${PROJECT}/assets/lessons`).flatMap((file) => {
    const steps = readFileSync(`${PROJECT}/assets/lessons/${file}`, "utf8").split("\n## ");
    const lesson = file.replace(/^\d+-|\.\w+$/g, "");
    return steps
      .filter((step) => /^Check:/m.test(step))
      .map((step) => [lesson, step.match(/^Id: (.*)/m)?.[1] ?? step.split("\n")[0]]);
  });
  const sheet = (id) => {
    const notes = checks.map(
      ([lesson, step]) =>
        `Lesson: ${lesson}\nStep: ${step}\nStored as: Check for ${id}\nAnswer: 1\n`,
    );
    return {
      name: `${id}.txt`,
      text: `OTU Lab answers, version 1\nName: ${id}\nStudent id: ${id}\n${notes.join("")}End of the answers\n`,
    };
  };
  const page = await (await visitor(t, PLAIN)).open("?view=class");
  await choose(
    page,
    Array.from({ length: 300 }, (_, student) => sheet(`s${student}`)),
  );
  assert.match(
    await shows(page, ".view :is(.finding, .notice)", /students handed|could not/),
    /300 students.*of 20 checks/,
  );
});

test("after a check the answer is shown, unless the link hides it", async (t) => {
  const page = await (await visitor(t, PLAIN)).open("?view=lessons&practical=triplet,identity");
  await page.getByRole("link", { name: "The impossible triplet" }).click();
  await follow(page, "lesson=triplet&step=6");
  await predict(page, "How well the OTUs match the species");
  await shows(page, ".verdict", "Not quite. The answer: How well the OTUs obey");
  await page.getByRole("link", { name: "On to lesson 2" }).click();
  await shows(page, "h1", "Change one letter");
});
