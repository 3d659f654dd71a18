// npm start: sets everything up, builds the .vsix and shows a debug card for the example agent.
import path from "node:path";
import { packageExtension } from "./lib/extension.mjs";
import { root, run } from "./lib/run.mjs";
import { fetchModel, python, setUp } from "./lib/setup.mjs";

const EXAMPLE = "examples/toolshop";
const PROMPT = "Where is my order 5001?";

await setUp();
if (!fetchModel()) console.error("Going on without the model: prompts are matched by their words alone.");
const vsix = path.relative(root, packageExtension());

console.log(`\n> cuelight ask ${EXAMPLE} "${PROMPT}"\n`);
run(python, ["-m", "cuelight", "ask", EXAMPLE, PROMPT]);

console.log(`
To install the extension and open the example:

  code --install-extension ${vsix}
  code ${EXAMPLE}

Then open a file in appPackage and press F5.
To spare the extension an environment of its own, set cuelight.python.path to
${python}`);
