// Running programs from the repository's root, on any platform.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function fail(message, status = 1) {
  console.error(message);
  process.exit(status);
}

/** Runs a program in view, and ends this script with its status if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) {
    fail(`Failed: ${[command, ...args].join(" ")}${error ? ` (${error.message})` : ""}`, status ?? 1);
  }
}

/** Runs a program out of view, to learn whether it succeeds. */
export function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: "ignore", ...options }).status === 0;
}

/** Lists a folder's tests by hand, because Node 20 and cmd.exe expand no patterns. */
export function nodeTests(folder) {
  const names = existsSync(path.join(root, folder)) ? readdirSync(path.join(root, folder)) : [];
  return names
    .filter((name) => name.endsWith(".test.mjs"))
    .sort()
    .map((name) => path.join(folder, name));
}
