// npm run bench -- [ARGUMENT...]: runs the benchmarks package.
import { fail, run } from "./lib/run.mjs";
import { fetchModel, python, setUp } from "./lib/setup.mjs";

await setUp();
if (!fetchModel()) fail("The benchmarks need the matching model.");
run(python, ["-m", "benchmarks", ...process.argv.slice(2)]);
