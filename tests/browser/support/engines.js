// Drives Firefox and WebKit alike. Playwright can drive only its own patched builds of them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { PATIENCE_MS } from "./app.js";
import { locate } from "./browsers.js";

/**
 * @typedef {object} Tab
 * @property {(script: string) => Promise<unknown>} evaluate The value of an expression in the page.
 * @property {(selector: string) => Promise<unknown>} click A click of the mouse.
 * @property {(paths: string[]) => Promise<unknown>} choose Gives files to the first file input.
 * @property {string} downloads The folder that files are saved in.
 *
 * @typedef {(end: () => unknown) => void} Defer Has something done after the test, the last first.
 * @typedef {(home: string, downloads: string, defer: Defer) => Promise<Omit<Tab, "downloads">>} Engine
 */

/**
 * Tries something until it gives a truthy value. It may fail meanwhile, as while a page reloads.
 *
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} attempt
 */
export async function until(what, attempt) {
  let cause;
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(100)) {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Timed out waiting for ${what}`, { cause });
}

/**
 * Opens an empty tab for one test, in a browser with a home folder of its own.
 *
 * @type {(test: import("node:test").TestContext, engine: Engine) => Promise<Tab>}
 */
export async function openTab(test, engine) {
  const home = mkdtempSync(join(tmpdir(), "otulab-"));
  const downloads = join(home, "downloads");
  mkdirSync(downloads);
  /** @type {(() => unknown)[]} */
  const ends = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
  test.after(async () => {
    for (const end of ends) await end();
  });
  return { downloads, ...(await engine(home, downloads, (end) => ends.unshift(end))) };
}

/** @type {Engine} Headless Firefox, through Puppeteer. */
export async function firefox(home, downloads, defer) {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: locate("firefox"),
    timeout: PATIENCE_MS,
    defaultViewport: { width: 1280, height: 900 },
    env: { ...process.env, HOME: home },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  });
  defer(() => browser.close());
  const page = await browser.newPage();
  return {
    evaluate: (script) => page.evaluate(script),
    click: (selector) => page.click(selector),
    choose: async (paths) => (await page.$("input[type=file]"))?.uploadFile(...paths),
  };
}

/**
 * Starts a program, and ends it with its children after the test.
 *
 * @type {(program: "xvfb" | "webkit", args: string[], env: NodeJS.ProcessEnv, defer: Defer) => import("node:stream").Readable}
 */
function start(program, args, env, defer) {
  const child = spawn(String(locate(program)), args, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "exit");
  defer(async () => {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid);
    await ended;
  });
  return child.stdout;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @type {Engine} WebKitGTK, through its WebDriver. It has no headless mode, so it gets a virtual screen. */
export async function webkit(home, downloads, defer) {
  const screen = ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"];
  const [display] = await once(start("xvfb", screen, process.env, defer), "data", {
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  writeFileSync(join(home, "user-dirs.dirs"), `XDG_DOWNLOAD_DIR="${downloads}"\n`);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_CONFIG_HOME: home,
    DISPLAY: `:${String(display).trim()}`,
    // A build machine has no graphics card and no desktop.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    NO_AT_BRIDGE: "1",
    GSETTINGS_BACKEND: "memory",
    // Safari gives an isolated page shared memory. WebKitGTK does only when told to.
    JSC_useSharedArrayBuffer: "1",
  };
  const port = await freePort();
  start("webkit", [`--port=${port}`], env, defer).resume();

  /** @type {(path: string, body?: object) => Promise<any>} */
  const ask = async (path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await until("WebKit's driver", () => ask("status"));
  const session = `session/${(await ask("session", { capabilities: {} })).sessionId}`;
  /** @type {(selector: string) => Promise<string>} */
  const element = async (value) => {
    const [id] = Object.values(await ask(`${session}/element`, { using: "css selector", value }));
    return `${session}/element/${id}`;
  };
  return {
    evaluate: (script) => ask(`${session}/execute/sync`, { script: `return ${script}`, args: [] }),
    click: async (selector) => ask(`${await element(selector)}/click`, {}),
    choose: async (paths) =>
      ask(`${await element("input[type=file]")}/value`, { text: paths.join("\n") }),
  };
}
