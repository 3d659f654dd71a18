// The language server in a second real client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = path.dirname(fileURLToPath(import.meta.url));
const python = path.join(
  here,
  "../../.venv",
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);
const WRITE_PROJECT =
  "import sys, pathlib, support.projects as p; p.write_project(pathlib.Path(sys.argv[1]))";

test("Neovim shows a hover, and a diagnostic on unsaved text", (context) => {
  const project = mkdtempSync(path.join(os.tmpdir(), "cuelight neovim "));
  context.after(() => rmSync(project, { recursive: true, force: true }));
  execFileSync(python, ["-c", WRITE_PROJECT, project], { cwd: path.dirname(here) });

  const output = execFileSync("nvim", ["--headless", "--clean", "-n", "-S", path.join(here, "neovim.lua")], {
    cwd: project,
    env: { ...process.env, CUELIGHT_PYTHON: python, CUELIGHT_CACHE_DIR: path.join(project, ".cache") },
    encoding: "utf8",
    timeout: 180_000,
  });
  const seen = JSON.parse(output);
  assert.equal(seen.failure, undefined);
  assert.match(seen.hover, /POST \/plants\/\{plantId\}\/waterings/);
  assert.match(seen.message, /Did you mean "waterPlant"/);
  assert.equal(seen.underlined, '"waéerPlant"');
});
