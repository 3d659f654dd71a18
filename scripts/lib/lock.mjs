// Keeps two scripts from setting up one checkout at once. No npm package is installed yet when this runs.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "./run.mjs";

const lock = path.join(root, "dist", "setup.lock");

export async function exclusively(work) {
  mkdirSync(path.dirname(lock), { recursive: true });
  for (let tries = 1; !acquire(); tries++) {
    if (tries === 10) console.error(`Waiting for another script, which holds ${lock}…`);
    await setTimeout(200);
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function acquire() {
  try {
    writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (error.code !== "EEXIST") throw error;
  }
  try {
    process.kill(Number(readFileSync(lock, "utf8")), 0);
  } catch (error) {
    if (error.code === "ESRCH") rmSync(lock, { force: true }); // Its holder was interrupted.
  }
  return false;
}
