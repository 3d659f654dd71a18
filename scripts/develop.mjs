// Builds the extension in place, for F5 in this repository.
import path from "node:path";
import { buildExtension } from "./lib/extension.mjs";
import { root } from "./lib/run.mjs";
import { setUpBuild } from "./lib/setup.mjs";

await setUpBuild();
buildExtension(path.join(root, "out"));
