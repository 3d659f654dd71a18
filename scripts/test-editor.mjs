// npm run test:editor [NAME...]: drives the built .vsix in real VS Code, one test file at a time.
import path from "node:path";
import { packageExtension } from "./lib/extension.mjs";
import { fail, nodeTests, run } from "./lib/run.mjs";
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
run(process.execPath, ["--test", "--test-concurrency=1", ...(chosen.length ? chosen : tests)], {
  env: { ...process.env, CUELIGHT_VSIX: packageExtension() },
});
