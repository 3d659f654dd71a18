// npm run package: builds the .vsix into dist/ and prints its path.
import { packageExtension } from "./lib/extension.mjs";
import { setUpBuild } from "./lib/setup.mjs";

await setUpBuild();
console.log(packageExtension());
