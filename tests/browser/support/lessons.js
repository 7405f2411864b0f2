// Does what a student does in a lesson.

import { shows } from "./views.js";

/**
 * Gives an answer or, if `wrong`, another one. Without an answer, it gives any.
 *
 * @param {import("playwright-core").Page} page
 * @param {string} [answer]
 */
export async function predict(page, answer, wrong = false) {
  const id = page.getByLabel("Your student id");
  await page.locator(".cue :is(input, .choices)").or(id).waitFor();
  if (await id.count()) {
    await id.fill("student 1");
    await page.keyboard.press("Enter");
    await page.locator(".cue :is(input, .choices)").waitFor();
  }
  const choices = await page.locator(".choices button").allInnerTexts();
  if (choices.length > 0) {
    const name = wrong ? choices.find((choice) => choice !== answer) : (answer ?? choices[0]);
    await page.locator(".choices").getByRole("button", { name, exact: true }).click();
  } else {
    await page.locator(".cue input").fill(wrong ? "54321" : (answer ?? "1"));
    await page.keyboard.press("Enter");
  }
  await shows(page, ".predicted", "You said");
}
