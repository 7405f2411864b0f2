// Moves about the page's views, and reads what they show.

/** @typedef {import("playwright-core").Page} Page */

/**
 * Waits until no figure or table is waiting for the worker, and gives the page's text at that very
 * moment: work that follows a download may begin at any later one.
 *
 * @param {Page} page
 */
export async function settled(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const found = await page.waitForFunction(() => {
    const waiting = '[data-state="running"], [aria-busy="true"], .sheet:empty, .progress';
    const isCalm = [...document.querySelectorAll(waiting)].every((it) => !it.checkVisibility());
    return isCalm && [document.querySelector("main")?.innerText ?? ""];
  });
  return String(await found.jsonValue());
}

/**
 * Waits until the page has nothing left to do, and gives its text. One answer may lead to the next
 * question in the following frame, so the page must say so in two frames running.
 *
 * @param {Page} page
 */
export async function finished(page) {
  await page.evaluate(() => Object.assign(window, { calmFrames: 0 }));
  await page.waitForFunction(() => {
    const state = /** @type {{ calmFrames: number }} */ (/** @type {unknown} */ (window));
    const isCalm = document.querySelector('main[data-waits="false"]:not([data-state="running"])');
    state.calmFrames = isCalm ? state.calmFrames + 1 : 0;
    return state.calmFrames > 2;
  });
  return settled(page);
}

/**
 * Follows a link, as the page's own links and marks are followed.
 *
 * @param {Page} page
 * @param {string} select
 */
export const follow = (page, select) =>
  page.evaluate((select) => {
    const link = document.body.appendChild(document.createElement("span"));
    link.dataset.select = select;
    link.click();
    link.remove();
  }, select);

/**
 * Clicks through the navigation: a tab by its label, then a place by its label, then a section by
 * the name of its view.
 *
 * @param {Page} page
 * @param {string} tab
 * @param {string} [place]
 * @param {string} [section]
 */
export async function navigate(page, tab, place, section) {
  await page.locator("nav.tabs").getByRole("link", { name: tab, exact: true }).click();
  if (place)
    await page.locator("nav.pages").getByRole("link", { name: place, exact: true }).click();
  if (section) await page.locator(`nav.sections a[data-select^="view=${section}&"]`).click();
}

/** The views that the navigation offers only for some data. */
const SOMETIMES = "certainty species gap genera traces reads mock genomes".split(" ");

/**
 * Opens each view in turn, through the navigation or else by a link, and gives its name.
 *
 * @param {Page} page
 */
export async function* everyView(page) {
  const unseen = new Set(SOMETIMES);
  /** @param {import("playwright-core").Locator} link */
  const open = async (link) => {
    const view = String(
      new URLSearchParams(String(await link.getAttribute("data-select"))).get("view"),
    );
    await link.click();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    unseen.delete(view);
    return view;
  };
  const nextSection = page.locator('nav[aria-label="Further sections"] a').first();
  for (const tab of await page.locator("nav.tabs a").all()) {
    await open(tab);
    const places = await page.locator("nav.pages a").all();
    for (const place of places.length > 0 ? places : [tab]) {
      yield await open(place);
      while (await nextSection.count()) yield await open(nextSection);
    }
  }
  for (const view of unseen) {
    await follow(page, `view=${view}`);
    yield view;
  }
}

/**
 * Moves the slider.
 *
 * @param {Page} page
 * @param {number} percent
 */
export const slideTo = (page, percent) => page.locator("#threshold").fill(String(percent));

/**
 * Waits until an element with such text is visible, and gives that text.
 *
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp | string} hasText
 */
export const shows = (page, selector, hasText) =>
  page.locator(selector, { hasText }).filter({ visible: true }).first().innerText();

/**
 * Waits until the address has a key with a value.
 *
 * @param {Page} page
 * @param {string} key
 * @param {string} value
 */
export const addressed = (page, key, value) =>
  page.waitForFunction(
    ({ key, value }) => new URLSearchParams(location.search).get(key) === value,
    { key, value },
  );

/**
 * Presses a button, and gives the text of the file that it saves.
 *
 * @param {import("playwright-core").Locator} button
 */
export async function saved(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  const chunks = await (await download.createReadStream()).toArray();
  return Buffer.concat(chunks).toString();
}

/**
 * Unfolds the single files of the export view.
 *
 * @param {Page} page
 */
export const unfoldFiles = (page) => page.locator("summary", { hasText: "Single files" }).click();
