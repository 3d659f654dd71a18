// npm run test:editor [NAME...]: drives the built .vsix in real VS Code, one test file at a time.
import path from "node:path";
import { packageExtension } from "./lib/extension.mjs";
import { fail, nodeTests, succeeds } from "./lib/run.mjs";
import { fetchModel, setUp } from "./lib/setup.mjs";

const tests = nodeTests("tests/editor");
const shortName = (file) => path.basename(file).replace(/(\.test)?(\.mjs)?$/, "");
const chosen = process.argv
  .slice(2)
  .map(
    (name) =>
      tests.find((file) => shortName(file) === shortName(name)) ??
      fail(`There is no editor test "${name}". The choices are: ${tests.map(shortName).join(", ")}.`),
  );
if (tests.length === 0) fail("tests/editor has no tests.");

await setUp();
if (!fetchModel()) fail("The editor tests need the matching model.");
const options = { env: { ...process.env, CUELIGHT_VSIX: packageExtension() }, stdio: "inherit" };
const passes = (file) => succeeds(process.execPath, ["--test", file], options);

let failed = (chosen.length ? chosen : tests).filter((file) => !passes(file));
// The workbench moves the focus on its own now and then, which loses a keystroke or closes a menu.
if (failed.length && process.env.CI) {
  console.error(`\nThese failed, and get one more run: ${failed.join(", ")}\n`);
  failed = failed.filter((file) => !passes(file));
}
if (failed.length) fail(`Failed: ${failed.join(", ")}`);
