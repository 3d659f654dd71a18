// An agent with knowledge and no functions, in a project that has no launch.json and is not trusted at first.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, before, test } from "node:test";
import { openEditor, root, shows } from "./harness.mjs";

const plugin = { name: "Rooms", id: "U_1.rooms", version: "2.0.0" };
const bookRoom = { plugin, functionDisplayName: "bookRoom" };
const REAL_LOG = [
  {
    function: bookRoom,
    executionStatus: { requestStatus: 1, responseStatus: 401, responseType: 1 },
    parameters: { room: "Atrium" },
    requestUri: "https://rooms.example/bookings",
    requestMethod: "POST",
  },
];
let editor, page, chat, panel;

before(async () => {
  editor = await openEditor({
    project: path.join(root, "examples/handbook"),
    askTrust: true,
    settings: { "security.workspace.trust.startupPrompt": "never" },
    async prepare(folder) {
      await writeFile(path.join(folder, "Copilot-debug-20310506T101500.txt"), JSON.stringify(REAL_LOG));
      const config = path.join(folder, "cuelight.toml");
      await writeFile(config, (await readFile(config, "utf8")).replace(/\[knowledge\.Email\]\n.*\n/, ""));
    },
  });
  page = editor.page;
});
after(() => editor?.close());

const newestCard = () => panel.locator(".card").last();

test("F5 in the instructions starts a preview in an untrusted workspace, without live calls", async () => {
  chat = await editor.startPreview("appPackage/instructions.txt");
  panel = await editor.debugPanel();
  await chat.getByRole("button", { name: "Calls: Mocked" }).click();
  const choices = page.locator("#quickInput_list");
  await shows(choices, "not trusted");
  assert.doesNotMatch(await choices.innerText(), /Send each request/);
  await page.keyboard.press("Escape");
});

test("an answer cites a document, and the citation opens it", async () => {
  await editor.modelReady();
  const turn = await editor.ask("How many days of annual leave do I get?");
  await shows(turn.locator(".reply"), "27 days");
  await shows(newestCard().locator(".search"), /OneDriveAndSharePoint.*Leave policy/s);
  await turn.getByRole("button", { name: "Source 1: Leave policy" }).click();
  await page.getByRole("tab", { name: /^leave\.md/ }).waitFor();
  await shows(page.locator(".statusbar-item"), "Ln 5,");
  await editor.screenshot("knowledge");
});

test("the card offers to set up a stand-in", async () => {
  await editor.ask("What did Ana mail me about the budget?");
  await newestCard().getByRole("button", { name: "Set up a local stand-in" }).click();
  await shows(page.locator(".view-line"), "[knowledge.Email]");
});

test("a log of the Agents Toolkit opens as a card with troubleshooting", async () => {
  await editor.openFile("Copilot-debug-20310506T101500.txt");
  await page.locator(".editor-actions").getByRole("button", { name: "Open Copilot Debug Log" }).click();
  await shows(newestCard().locator("> summary"), /bookRoom.*Real log/s);
  await shows(newestCard().locator(".advice"), "401");
  await editor.screenshot("real-log");
});

test("a clipboard that holds no log gets a message", async () => {
  await page.evaluate(() => navigator.clipboard.writeText("milk, eggs"));
  await editor.command("Open Copilot Debug Log from Clipboard");
  await shows(page.locator(".notification-toast"), "The clipboard");
});

test("once the workspace is trusted, the Preview button starts a debug session", async () => {
  await editor.command("Workspaces: Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.openFile("appPackage/declarativeAgent.json");
  await page
    .locator(".editor-actions")
    .getByRole("button", { name: /^Preview Agent/ })
    .click();
  await page.locator(".debug-toolbar").waitFor();
  await editor.command("Select Mocked or Live Calls");
  await shows(page.locator("#quickInput_list"), "Send each request");
});
