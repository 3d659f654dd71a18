// Routing tests in real VS Code: a turn becomes a test, an edit breaks it, and the offered fix mends it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { openEditor, root, until } from "./harness.mjs";

const PLUGIN = "appPackage/shop-plugin.json";
const PROMPT = "Are any clamps in stock?";
const DESCRIPTION = "Gives the times at which the shop opens and closes on a day of the week.";

let editor, page;
let shots = 0;
before(async () => {
  editor = await openEditor({
    project: path.join(root, "examples/toolshop"),
    settings: {
      "cuelight.preview.confirmMockedCalls": false,
      "testing.automaticallyOpenTestResults": "neverOpen",
    },
  });
  page = editor.page;
});
afterEach(() => editor.screenshot(`routing-${++shots}`));
after(() => editor?.close());

const saved = async (file) => readFile(path.join(editor.folder, file), "utf8");
const lastItem = async () => JSON.parse(await saved("evals/evals.json")).items.at(-1);
const lens = (text) => page.locator(".codelens-decoration a", { hasText: text }).first();
const toast = (text) => page.locator(".notification-toast", { hasText: text });
const testRow = (label) => page.locator(`.test-explorer .monaco-list-row[aria-label*="${label}"]`);

test("a starter is tried from its lens, and thumbs up saves a turn as a test", async () => {
  await editor.openFile("appPackage/declarativeAgent.json");
  await editor.modelReady();
  await lens("Try").click();
  await (await editor.chat()).locator(".turn .reply").waitFor();
  await editor.command("View: Focus First Editor Group");
  await editor.openFile(PLUGIN);
  await lens("1 prompt reaches this").waitFor();

  const turn = await editor.ask(PROMPT);
  await turn.getByRole("button", { name: /^Thumbs up/ }).click();
  await toast("Saved a test").waitFor();
  const item = await lastItem();
  assert.equal(item.prompt, PROMPT);
  assert.deepEqual(item.extensions.cuelight.functions, ["findProducts"]);
  await lens("2 prompts reach this").waitFor();
});

test("the Test Explorer runs it continuously, and an unsaved edit breaks it", async () => {
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("View: Toggle Panel Visibility");
  await editor.command("Testing: Focus on Test Explorer View");
  await page.locator(".test-explorer .monaco-list-row").first().waitFor();
  await page.locator(".test-explorer .monaco-list-row[aria-level='1'] .monaco-tl-twistie").click();
  await editor.command("Test: Start Continuous Run");
  await testRow(`${PROMPT} (Passed)`).waitFor();

  await editor.command("View: Focus First Editor Group");
  await editor.replace(PLUGIN, DESCRIPTION, "Tells whether clamps are in stock.");
  await testRow(`${PROMPT} (Failed)`).waitFor();
  await page.keyboard.press("Control+Home");
  await lens("1 prompt reaches this, 1 lost").waitFor();
  assert.ok((await saved(PLUGIN)).includes(DESCRIPTION));
});

test("the routing map shows the failure, and a click goes to the text", async () => {
  await editor.command("Cuelight: Show Routing Map");
  const map = await editor.webview("body[data-view=routing-map]");
  await map.locator("tr.failed", { hasText: PROMPT }).locator("td.lost").waitFor();
  await editor.screenshot("routing-map");
  await map.locator("thead a", { hasText: "cancelOrder" }).click();
  const line = (await saved(PLUGIN)).split("\n").findIndex((text) => text.includes("Cancels an order")) + 1;
  await page.locator("[id='status.editor.selection']", { hasText: `Ln ${line},` }).waitFor();
});

test("the fix is shown as a diff, and applying it mends the test", async () => {
  await testRow(`${PROMPT} (Failed)`).hover();
  await testRow(`${PROMPT} (Failed)`).getByRole("button", { name: "What Would Fix This?" }).click();
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  const apply = toast("Reword getOpeningHours").getByRole("button", { name: "Apply" });
  await apply.hover();
  await editor.screenshot("routing-fix");
  await apply.click();
  await testRow(`${PROMPT} (Passed)`).waitFor();
  await page.locator(".monaco-diff-editor").waitFor({ state: "hidden" });
});

test("thumbs down asks what should have happened, and saves that", async () => {
  await page.getByRole("tab", { name: /^Routing map/ }).click({ button: "middle" });
  const turn = await editor.ask("Track order 5002");
  await turn.getByRole("button", { name: /^Thumbs down/ }).click();
  await editor.pick("Call cancelOrder");
  const input = page.locator(".quick-input-widget input[type=text]");
  await until("the arguments", async () => (await input.inputValue()).includes("5002"));
  await input.press("Enter");
  await toast("Saved a test").getByRole("button", { name: "What Would Fix This?" }).waitFor();
  const { extensions } = await lastItem();
  assert.deepEqual(extensions.cuelight, { functions: ["cancelOrder"], arguments: { orderId: 5002 } });
  await testRow("Track order 5002 (Failed)").waitFor();
});

test("a test that no description can mend is said to be so", async () => {
  await editor.command("View: Focus First Editor Group");
  await editor.openFile("evals/evals.json");
  await page.keyboard.press("Control+End");
  await lens("Fails. What would fix this?").click();
  await toast("No edit works").waitFor();
});
