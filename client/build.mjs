// Bundles the extension and its webviews into the folder given as the argument, by default out/.
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const out = path.resolve(root, process.argv[2] ?? "out");
const common = { absWorkingDir: root, bundle: true, minify: true, logLevel: "warning", metafile: true };

await rm(path.join(out, "webview"), { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...common,
    entryPoints: ["client/host/extension.ts"],
    outdir: out,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    sourcemap: true,
  }),
  build({
    ...common,
    entryPoints: ["chat.ts", "debug.ts", "styles/chat.css", "styles/debug.css"].map(
      (file) => `client/webview/${file}`,
    ),
    entryNames: "[name]",
    outdir: path.join(out, "webview"),
    target: "chrome130",
    loader: { ".ttf": "file" },
  }),
]);

const lock = JSON.parse(await readFile(path.join(root, "package-lock.json"), "utf8")).packages;

function withDependencies(folder) {
  const names = Object.keys(lock[folder].dependencies ?? {}).filter((name) => !name.startsWith("@types/"));
  const place = (name) =>
    [`${folder}/node_modules/${name}`, `node_modules/${name}`].find((key) => key in lock);
  return [folder, ...names.map(place).flatMap(withDependencies)];
}

// The licence notices are made from this list. One package comes already bundled, with its dependencies inside.
const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [])
  .concat(withDependencies("node_modules/adaptive-expressions"));
await writeFile(path.join(out, "bundled.json"), JSON.stringify([...new Set(packages)].sort(), null, 2));
