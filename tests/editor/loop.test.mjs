// The whole loop on the example agent, with mocked calls. The tests follow one another in one window.
import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, before, test } from "node:test";
import { openEditor, root, shows, until } from "./harness.mjs";
import { runningProcesses } from "./programs.mjs";

const PLUGIN = "appPackage/shop-plugin.json";
let editor, page, chat, panel;

before(async () => {
  editor = await openEditor({
    project: path.join(root, "examples/toolshop"),
    async prepare(folder) {
      const own = { type: "node", request: "launch", name: "The project's own", program: "absent.js" };
      await mkdir(path.join(folder, ".vscode"), { recursive: true });
      await writeFile(path.join(folder, ".vscode/launch.json"), JSON.stringify({ configurations: [own] }));
      await writeFile(path.join(folder, "env/.env.staging"), "SHOP_URL=https://staging.toolshop.example\n");
    },
  });
  page = editor.page;
});
after(() => editor?.close());

const newestCard = () => panel.locator(".card").last();
const serverProcesses = () => editor.processes().filter(({ command }) => /-m cuelight/.test(command));

test("a mistake is underlined as it is typed, and a quick fix mends it", async () => {
  await editor.replace(PLUGIN, '"description_for_human"', '"descripton_for_human"');
  await page.locator(".squiggly-error").first().waitFor();
  await editor.select("descripton");
  await editor.command("Show or Focus Hover");
  await shows(page.locator(".monaco-hover"), /Did you mean "description_for_human"/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await shows(page.locator(".action-widget .monaco-list-row.focused"), "description_for_human");
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await shows(page.locator(".view-line"), '"description_for_human"');
});

test("a function's hover gives its operation", async () => {
  await editor.select("findProducts");
  await editor.command("Show or Focus Hover");
  await shows(page.locator(".monaco-hover"), /GET\s+\S*\/products/);
  await page.keyboard.press("Escape");
});

test("a card's binding is completed from the response's schema", async () => {
  await editor.replace("appPackage/cards/product.json", "name}", "inSt}");
  await page.keyboard.press("ArrowLeft");
  await editor.command("Trigger Suggest");
  await shows(page.locator(".suggest-widget .monaco-list-row.focused"), "inStock");
  await page.keyboard.press("Enter");
  await shows(page.locator(".view-line"), '"${inStock}"');
  await editor.command("File: Revert File");
});

test("go to definition leads from a function to its operation", async () => {
  await editor.openFile(PLUGIN);
  await editor.select("trackOrder");
  await page.keyboard.press("F12");
  await shows(page.locator('.monaco-editor.focused[data-uri$="shop-api.yaml"]'), /operationId:\strackOrder/);
});

test("the status bar counts the instructions as they are typed", async () => {
  await editor.openFile("appPackage/instructions.md");
  const item = page.locator(".statusbar-item", { hasText: /Instructions: \d+ \/ 8,000/ });
  const count = Number(/\d+/.exec(await item.innerText())[0]);
  await page.keyboard.insertText("Be kind. ");
  await shows(item, `${count + 9} / 8,000`);
});

test("F5 starts the preview, although the project has a launch.json of its own", async () => {
  chat = await editor.startPreview(PLUGIN);
  panel = await editor.debugPanel();
  await shows(chat.getByRole("heading"), "Toolshop");
  await shows(chat.locator(".disclaimer"), "made-up shop");
  await shows(panel.locator(".connection"), /Connected.*mocked/);
  await page.locator(".debug-toolbar").waitFor();
  await editor.modelReady();
});

test("a starter asks to confirm the first use, then gets a reply, a drawn Adaptive Card and a debug card", async () => {
  await chat.getByRole("button", { name: /Find chisels/ }).click();
  await shows(chat.getByRole("alertdialog"), "GET https://api.toolshop.example/api/products");
  await chat.getByRole("button", { name: "Always allow" }).click();
  await shows(chat.locator(".reply"), /mocked/);
  await shows(chat.locator(".adaptive-card"), /Price\s*€\d+\.\d\d/);
  await shows(newestCard().locator(".function.selected"), "findProducts");
  await shows(newestCard().locator(".execution"), /200 OK.*Mocked/);
  await shows(newestCard().locator(".metadata"), /Conversation ID/);
});

test("a function's hover explains how the last prompt reached it", async () => {
  await editor.openFile(PLUGIN);
  await editor.select("findProducts");
  await until("the explanation", async () => {
    await page.keyboard.press("Escape");
    await editor.command("Show or Focus Hover");
    const hover = page.locator(".monaco-hover", { hasText: "findProducts", visible: true }).first();
    return /Last prompt.*chisels.*through tier/s.test(await hover.innerText());
  });
  await page.waitForTimeout(500); // The hover fades in.
  await editor.screenshot("hover");
  await page.keyboard.press("Escape");
});

test("the card says why a function was not chosen, and leads to its text", async () => {
  for (const folded of await newestCard().locator(".others > summary").all()) await folded.click();
  await newestCard().getByRole("button", { name: "Why not cancelOrder?" }).click();
  await newestCard().locator(".why .place").click();
  await page.locator(".monaco-editor.focused").waitFor();
  await page.keyboard.press("Control+c");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Cancels an order/);
});

test("a card's button calls its function, in the manifest's own words, and can be declined", async () => {
  await chat.getByRole("button", { name: "Order one" }).click();
  await shows(chat.getByRole("alertdialog", { name: "Place this order?" }), /quantity 1/);
  await editor.screenshot("confirmation");
  await chat.getByRole("button", { name: "Cancel" }).click();
  await shows(newestCard().locator(".execution"), /placeOrder\s*Declined/);
});

test("arguments can be edited and run again", async () => {
  const turn = await editor.ask("Where is my order 5001?");
  await turn.getByRole("button", { name: /^Edit the arguments/ }).click();
  await turn.getByRole("textbox").fill('{"orderId": 5077}');
  await turn.getByRole("button", { name: "Run trackOrder" }).click();
  await shows(newestCard().locator(".endpoint"), "/orders/5077");
});

test("an unsaved description counts from the next prompt", async () => {
  const prompt = "Is the resident cat awake?";
  const before = await editor.ask(prompt);
  assert.doesNotMatch(await before.locator(".headline").innerText(), /findProducts/);
  await editor.command("New Conversation");
  await before.waitFor({ state: "detached" });
  await editor.replace(
    PLUGIN,
    "Finds products in the catalogue",
    "Tells whether the resident cat is awake. Finds products",
  );
  await shows((await editor.ask(prompt)).locator(".headline"), "findProducts");
  await editor.openFile(PLUGIN);
  await editor.command("File: Revert File");
});

test("a manifest that loses its agent disconnects the preview, until it is mended", async () => {
  await editor.replace("appPackage/manifest.json", "declarativeAgent.json", "absent.json");
  await shows(panel.locator(".connection"), "Not connected");
  await shows(chat.locator(".notices .advice"), /absent\.json.*Retry/s);
  await shows(panel.locator(".notices .advice"), "absent.json");
  await editor.screenshot("not-connected");
  await editor.command("File: Revert File");
  await chat.locator("body[data-connection=connected]").waitFor();
  await editor.openFile(PLUGIN);
});

test("the environment is switched from the chat", async () => {
  await chat.getByRole("button", { name: "Environment: dev" }).click();
  await editor.pick("staging");
  await chat.getByRole("button", { name: "Environment: staging" }).waitFor();
  await editor.ask("Where is my order 5001?");
  await shows(newestCard().locator(".endpoint"), "https://staging.toolshop.example/api/orders/5001");
});

test("-developer off stops the cards, and -developer on brings them back", async () => {
  const count = await panel.locator(".card").count();
  await editor.ask("-developer off");
  assert.equal(await (await editor.ask("Where is my order 5002?")).locator(".card").count(), 0);
  await shows(await editor.ask("-developer on"), "Successfully enabled developer mode.");
  await editor.ask("Where is my order 5003?");
  await shows(newestCard(), "5003");
  assert.equal(await panel.locator(".card").count(), count + 1);
});

test("the views take their colours from each theme", async () => {
  await editor.ask("Find chisels in the catalogue");
  const colours = new Set();
  for (const [theme, kind] of [
    ["Light Modern", "vscode-light"],
    ["Dark High Contrast", "vscode-high-contrast"],
    ["Dark Modern", "vscode-dark"],
  ]) {
    await editor.command("Preferences: Color Theme");
    await page.getByPlaceholder(/Color Theme/).fill(theme);
    await editor.pick(theme);
    for (const view of [chat, panel]) await view.locator(`body[data-vscode-theme-kind=${kind}]`).waitFor();
    colours.add(
      await chat
        .locator(".ac-textBlock")
        .last()
        .evaluate((text) => getComputedStyle(text).color),
    );
    await editor.screenshot(kind);
  }
  assert.equal(colours.size, 3);
});

test("the Debug Console takes a prompt and prints the card", async () => {
  await page.getByRole("tab", { name: /^Debug Console/ }).click();
  await page.locator(".repl-input-wrapper").click();
  await page.keyboard.insertText("What are the opening hours on Saturday?");
  await page.keyboard.press("Enter");
  // The console draws only the lines in sight.
  await page.getByPlaceholder(/^Filter \(e\.g\. text, !exclude/).fill("DEBUG CARD");
  await shows(page.locator(".repl .monaco-list-row"), "getOpeningHours: 200 OK");
  await shows(chat.locator(".turn").last(), "opening hours on Saturday");
  await page.getByRole("tab", { name: /^Agent Debug/ }).click();
});

test("a server that is killed in the middle of a turn comes back", async () => {
  const turn = await editor.send("Cancel order 5001");
  await turn.getByRole("alertdialog").waitFor();
  const earlier = serverProcesses();
  process.kill(earlier.find(({ command }) => command.endsWith("cuelight serve")).pid, "SIGKILL");
  await shows(turn, "The server stopped during this turn.");
  await shows(chat.locator(".note"), "new conversation");
  await editor.ask("Where is my order 5004?");
  await shows(newestCard().locator(".endpoint"), "https://staging.toolshop.example/api/orders/5004");
  await ended(earlier);
});

test("stopping ends the preview, and the chat can start it again", async () => {
  await page.locator(".debug-toolbar").getByRole("button", { name: /^Stop/ }).click();
  await shows(panel.locator(".connection"), "stopped");
  await chat.getByRole("button", { name: "Start preview" }).click();
  await shows(panel.locator(".connection"), "Connected");
  await editor.modelReady();
});

test("nothing is left running after the window closes", async () => {
  const running = serverProcesses();
  assert.ok(running.length >= 2, "The server and the model's worker should be running.");
  await page.goto("about:blank");
  await ended(running);
});

function ended(processes) {
  const pids = new Set(processes.map(({ pid }) => pid));
  return until("the server's processes to end", () => !runningProcesses().some(({ pid }) => pids.has(pid)));
}
