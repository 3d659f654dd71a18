// node scripts/offline.mjs [FOLDER]: gathers the wheels and the models for a machine with no network.
// The wheels suit this operating system and this version of Python. Prints the folder, by default dist/offline.
import path from "node:path";
import { buildWheel } from "./lib/extension.mjs";
import { fail, root, run } from "./lib/run.mjs";
import { fetchModel, getCpuTorch, once, pip, python, requirements, setUp } from "./lib/setup.mjs";

const folder = path.resolve(process.argv[2] ?? path.join(root, "dist", "offline"));
const wheels = path.join(folder, "wheels");

await setUp();
once(path.join(folder, "offline.stamp"), requirements(), () => {
  // Unlike `pip download`, this builds a wheel of a package that is published only as source.
  const gather = [...pip("wheel"), "--quiet", "--wheel-dir", wheels, "--find-links", wheels];
  getCpuTorch(gather);
  run(python, [...gather, "."]);
});
buildWheel(wheels);
if (!fetchModel("--to", path.join(folder, "models"))) fail("The models could not be copied.");
console.log(folder);
