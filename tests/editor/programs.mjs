// Finds the programs that the editor tests need, and lists the processes that they start.
import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";

function onPath(names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

/** code-server's entry script and the Node that it was built for. Its wrapper would take any Node. */
export function findCodeServer() {
  const wrapper = onPath(["code-server"]);
  const prefix = process.env.CUELIGHT_CODE_SERVER ?? (wrapper && path.join(realpathSync(wrapper), "../.."));
  const entry = prefix && path.join(prefix, "share/code-server/out/node/entry.js");
  if (!entry || !existsSync(entry)) {
    throw new Error(
      `The editor tests need conda-forge's code-server, and found none ${prefix ? `in ${prefix}` : "on PATH"}. ` +
        "Install it with `micromamba create -p PREFIX -c conda-forge code-server`, " +
        "then put PREFIX/bin on PATH or set CUELIGHT_CODE_SERVER to PREFIX.",
    );
  }
  return { node: path.join(prefix, "bin/node"), entry };
}

export function findChromium() {
  const chromium = onPath(["chromium", "chromium-browser", "google-chrome"]);
  if (!chromium) {
    throw new Error("The editor tests need Chromium on PATH. On Debian: `apt-get install chromium`.");
  }
  return chromium;
}

/** Every live process, as `{pid, parent, command}`. */
export function runningProcesses() {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => /^\s*(\d+)\s+(\d+)\s+(\S+)\s*(.*)$/.exec(line))
    .filter((row) => row && !row[3].startsWith("Z"))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

export function descendants(pid, processes = runningProcesses()) {
  return processes
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendants(child.pid, processes)]);
}
