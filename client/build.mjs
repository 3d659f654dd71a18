// Bundles the extension and its webviews into the folder given as the argument, by default out/.
import { rm, writeFile } from "node:fs/promises";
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
    alias: {
      "adaptive-expressions": "./node_modules/adaptive-expressions/lib/index.js",
      ...Object.fromEntries(
        ["assert", "util", "os"].map((name) => [name, "./client/webview/nodeModules.cjs"]),
      ),
    },
  }),
]);

// The licence notices are made from this list of the packages that were bundled.
const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
await writeFile(path.join(out, "bundled.json"), JSON.stringify([...new Set(packages)].sort(), null, 2));
