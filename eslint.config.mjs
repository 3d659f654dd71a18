import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".venv", "out", "dist", "test-results"]),
  js.configs.recommended,
  { files: ["**/*.{mjs,cjs,js}"], languageOptions: { globals: globals.node } },
  // These tests hand functions to the browser to run.
  { files: ["tests/editor/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/switch-exhaustiveness-check": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from a manifest or a response must stay text. Build elements instead.",
        })),
      ],
    },
  },
);
