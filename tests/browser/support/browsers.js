// Finds and starts the browsers of this machine. CHROMIUM, FIREFOX and WEBKIT name others.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const PROGRAMS = {
  chromium: [
    // This build has no window around the page, and opens a tab with a third of the work.
    "chromium-headless-shell",
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  firefox: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
  webkit: ["WebKitWebDriver"],
  xvfb: ["Xvfb"],
};

/** @type {(browser: keyof typeof PROGRAMS) => string | undefined} */
export function locate(browser) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = PROGRAMS[browser].flatMap((name) => folders.map((folder) => resolve(folder, name)));
  return process.env[browser.toUpperCase()] ?? paths.find((path) => existsSync(path));
}

/**
 * Headless Chromium, driven by Playwright.
 *
 * @param {string[]} args
 */
export async function launchChromium(args = []) {
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath: locate("chromium"),
    args: ["--disable-quic", "--disable-gpu", ...args],
  });
}
