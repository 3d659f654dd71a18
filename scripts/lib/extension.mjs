// Builds the extension: the client's bundles, the server's wheel and the installer that joins them.
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { thirdPartyNotices } from "./notices.mjs";
import { root, run } from "./run.mjs";
import { python } from "./setup.mjs";

const SHIPPED = ["package.json", ".vscodeignore", "LICENSE", "README.md", "CHANGELOG.md", "media"];

export function buildExtension(out) {
  run(process.execPath, ["client/build.mjs", out]);
  const setup = path.join(out, "setup");
  rmSync(setup, { recursive: true, force: true });
  cpSync(path.join(root, "client/host/setup/installer"), setup, { recursive: true });
  cpSync(path.join(root, "constraints.txt"), path.join(setup, "constraints.txt"));
  buildWheel(setup);
}

export function buildWheel(folder) {
  run(python, ["-m", "hatchling", "build", "--target", "wheel", "--directory", folder], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** Returns the path of the .vsix. It is put together in a folder of its own, so two runs can overlap. */
export function packageExtension() {
  const stage = mkdtempSync(path.join(root, "dist", ".stage-"));
  process.on("exit", () => rmSync(stage, { recursive: true, force: true }));
  for (const name of SHIPPED.filter((name) => existsSync(path.join(root, name)))) {
    cpSync(path.join(root, name), path.join(stage, name), { recursive: true });
  }
  const out = path.join(stage, "out");
  buildExtension(out);
  writeFileSync(path.join(stage, "THIRD-PARTY-NOTICES.txt"), `${thirdPartyNotices(out)}\n`);

  const { name, version } = JSON.parse(readFileSync(path.join(stage, "package.json"), "utf8"));
  const file = `${name}-${version}.vsix`;
  const vsce = path.join(root, "node_modules/@vscode/vsce/vsce");
  const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  run(process.execPath, [vsce, "package", ...flags, "--out", file], {
    cwd: stage,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const vsix = path.join(root, "dist", file);
  renameSync(path.join(stage, file), vsix);
  return vsix;
}
