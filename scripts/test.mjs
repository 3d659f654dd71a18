// npm test: the tests that need no editor. Arguments go to pytest, and then only pytest runs.
import { fail, nodeTests, run } from "./lib/run.mjs";
import { fetchModel, python, setUp } from "./lib/setup.mjs";

const args = process.argv.slice(2);

await setUp();
if (!fetchModel()) fail("The tests need the matching model.");
const clientTests = args.length ? [] : nodeTests("tests/client");
if (clientTests.length) run(process.execPath, ["--test", ...clientTests]);
run(python, ["-m", "pytest", ...args]);
