// Brings node_modules, .venv and the model up to date. Each step does nothing when it has been done.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { exclusively } from "./lock.mjs";
import { fail, root, run, succeeds } from "./run.mjs";

const windows = process.platform === "win32";
const venv = path.join(root, ".venv");
export const python = path.join(venv, windows ? "Scripts/python.exe" : "bin/python");

export const pip = (command) => ["-m", "pip", command, "--constraint", "constraints.txt"];
const read = (file) => readFileSync(path.join(root, file), "utf8");

/** What building the .vsix needs, which is far less than running the product. */
export async function setUpBuild() {
  await exclusively(() => {
    installNodeModules();
    createVenv();
    if (!succeeds(python, ["-c", "import hatchling"])) run(python, [...pip("install"), "hatchling"]);
  });
}

export async function setUp() {
  await setUpBuild();
  await exclusively(() => once(path.join(venv, "packages.stamp"), [root, requirements()], installPackages));
}

/** Fetches the matching model unless it is there, and says whether it can be used. */
export function fetchModel(...options) {
  const download = ["-I", "-m", "cuelight.matching.download", ...options];
  return succeeds(python, download, { stdio: ["ignore", "ignore", "inherit"] });
}

function installNodeModules() {
  const record = "node_modules/.package-lock.json";
  const installed = existsSync(path.join(root, record)) ? JSON.parse(read(record)).packages : {};
  const current = Object.entries(JSON.parse(read("package-lock.json")).packages).every(
    ([name, wanted]) => name === "" || wanted.optional || installed[name]?.version === wanted.version,
  );
  if (current) return;
  console.error("Installing the npm packages…");
  // On Windows npm is a batch file, which only a shell can start.
  run("npm install --no-save --ignore-scripts --no-audit --no-fund", [], { shell: true });
}

function createVenv() {
  if (succeeds(python, ["-c", "import pip"])) return;
  const versioned = [11, 12, 13, 14].map((minor) => [`python3.${minor}`]);
  const candidates = windows ? [["python"], ["py", "-3"]] : [["python3"], ["python"], ...versioned];
  const suitable = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))";
  const found = candidates.find(([command, ...args]) => succeeds(command, [...args, "-c", suitable]));
  if (!found) fail("Cuelight needs Python 3.11 or later, with its venv module, on PATH.");
  console.error("Creating .venv…");
  run(found[0], [...found.slice(1), "-m", "venv", "--clear", venv]);
}

function installPackages() {
  console.error("Installing the Python packages (about 1.3 GB the first time)…");
  if (!succeeds(python, ["-m", "pip", "show", "torch"])) getCpuTorch(pip("install"));
  run(python, [...pip("install"), "--editable", ".[dev]"]);
}

/** On Linux, PyPI's build of PyTorch brings several GB of GPU libraries that Cuelight never uses. */
export function getCpuTorch(pipCommand) {
  if (process.platform !== "linux") return;
  const [pin] = /^torch==[\d.]+/m.exec(read("constraints.txt"));
  // A mirror in the user's pip settings may have it, on a network that does not reach PyTorch's index.
  if (succeeds(python, [...pipCommand, "--no-deps", `${pin}+cpu`])) return;
  const index = process.env.CUELIGHT_TORCH_INDEX ?? "https://download.pytorch.org/whl/cpu";
  if (index) run(python, [...pipCommand, "--no-deps", "--index-url", index, "torch"]);
}

/** All that decides which Python packages are installed. */
export function requirements() {
  const schemas = JSON.parse(read("package.json")).devDependencies["@microsoft/app-manifest"];
  return [schemas, read("pyproject.toml").split("\n[tool.")[0], read("constraints.txt")];
}

/** Takes a step unless its stamp file says that it was finished with the same inputs. */
export function once(stamp, inputs, step) {
  const digest = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  step();
  writeFileSync(stamp, digest);
}
