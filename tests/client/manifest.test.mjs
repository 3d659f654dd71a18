import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const { contributes } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

test("a workspace can change only the settings that run nothing and send nothing", () => {
  const open = Object.entries(contributes.configuration.properties).filter(
    ([, { scope }]) => scope !== "machine",
  );
  assert.deepEqual(open.map(([name]) => name).sort(), [
    "cuelight.preview.confirmMockedCalls",
    "cuelight.preview.timeoutSeconds",
    "cuelight.preview.useF5",
    "cuelight.store",
  ]);
});

test("every menu item and key names a command of the extension", () => {
  const commands = contributes.commands.map(({ command }) => command);
  const uses = [...Object.values(contributes.menus).flat(), ...contributes.keybindings];
  assert.deepEqual(
    uses.filter(({ command }) => !commands.includes(command)),
    [],
  );
});
