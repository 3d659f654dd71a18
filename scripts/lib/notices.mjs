// The credits and licences of everything by others that the .vsix carries.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

const RULE = `\n\n${"-".repeat(80)}\n\n`;

/** client/build.mjs lists in `out` the folders of the packages that it bundled. */
export function thirdPartyNotices(out) {
  const folders = JSON.parse(readFileSync(path.join(out, "bundled.json"), "utf8"));
  return [
    "Cuelight includes the following work by others.",
    readFileSync(path.join(root, "server/cuelight/spec/schemas/NOTICE"), "utf8").trim(),
    ...new Set(folders.map((folder) => packageNotice(path.resolve(root, folder)))),
  ].join(RULE);
}

function packageNotice(folder) {
  const { name, version, license, author } = JSON.parse(
    readFileSync(path.join(folder, "package.json"), "utf8"),
  );
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|thirdpartynotices)/i.test(file))
    .map((file) => readFileSync(path.join(folder, file), "utf8").trim());
  const declared = `By ${author?.name ?? author ?? "its contributors"}. The package has no licence file; the terms are at https://spdx.org/licenses/${license}.html`;
  return [`${name} ${version} (${license ?? "see below"})`, ...(texts.length ? texts : [declared])].join(
    "\n\n",
  );
}
