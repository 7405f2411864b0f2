// The scripts behind the GitHub workflow, in a small repository of their own.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { visitors } from "./support/app.js";
import { DIST, PROJECT } from "./support/server.js";
import { shows } from "./support/views.js";

const visitor = await visitors();

/** A repository with the project's scripts and lessons, in which any attempt to compile fails. */
function fork(t) {
  const cwd = mkdtempSync(join(tmpdir(), "otulab-fork-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const env = { ...process.env, CARGO_TARGET_DIR: "", OTULAB_CACHE: join(cwd, "cache") };
  const run = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "pipe" });
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text, { mode: 0o755 });
  };
  const add = (path, text) => {
    write(path, text);
    run("git", "add", path);
  };
  for (const folder of ["scripts", "assets/lessons"]) {
    cpSync(join(PROJECT, folder), join(cwd, folder), { recursive: true });
  }
  write("scripts/build", "#!/bin/sh\nexit 1\n");
  run("git", "init");
  run("git", "add", ".");
  return { cwd, env, run, write, add, key: () => String(run("scripts/deploy", "key")).trim() };
}

test("the cache's key follows the program and the examples, and nothing else", (t) => {
  const { write, add, key } = fork(t);
  const first = key();
  for (const path of ["target/big", "node_modules/x/index.js", "src/untracked.rs"]) write(path, "");
  for (const path of ["assets/lessons/11-ours.md", "docs/ours.md", "README.md"]) add(path, "Text");
  assert.equal(key(), first);
  const keys = ["src/lib.rs", "assets/glossary.md", "assets/examples/pond.fasta"].map((path) => {
    add(path, "Text");
    return key();
  });
  assert.equal(new Set([first, ...keys]).size, 4);
});

test("a new lesson is deployed without compiling, and a changed program is compiled", async (t) => {
  const { cwd, run, add, key } = fork(t);
  const build = (site) => readdirSync(site).find((name) => name.startsWith("build-"));
  cpSync(DIST, join(cwd, "target/deployed", key()), { recursive: true });
  run("scripts/deploy");
  assert.equal(build(join(cwd, "dist")), build(DIST));

  add(
    "assets/lessons/11-ours.md",
    "# Ours\n## Count\nSet: view=otus example=twelve\nSay: {otus} OTUs.\n",
  );
  run("scripts/deploy");
  assert.notEqual(build(join(cwd, "dist")), build(DIST));
  const { open, site } = await visitor(t, { serviceWorkers: "block" });
  site.root = join(cwd, "dist");
  await shows(await open("?lesson=ours"), ".opening", "4 OTUs.");

  add("src/lib.rs", "");
  assert.throws(() => run("scripts/deploy"));
});

test("a tool is taken from its makers' archive only if that has the right version", (t) => {
  const { cwd, env, run, write } = fork(t);
  write("tool-1.2/tool", '#!/bin/sh\necho "tool 1.2"\n');
  run("tar", "-czf", "tool.tar.gz", "tool-1.2");
  const install = (version, file) => {
    const script = `source scripts/lib/tools.sh; from_release tool ${version} "file://$PWD/${file}" && tool --version`;
    const { status, stdout } = spawnSync("bash", ["-euo", "pipefail", "-c", script], { cwd, env });
    return [status, String(stdout)];
  };
  assert.deepEqual(install("1.2", "missing.tar.gz"), [1, ""]);
  assert.deepEqual(install("1.3", "tool.tar.gz"), [1, ""]);
  assert.deepEqual(install("1.2", "tool.tar.gz"), [0, "tool 1.2\n"]);
});
