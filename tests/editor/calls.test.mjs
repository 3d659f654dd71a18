// What leaves the machine: live calls, credentials and language models, against servers on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { createVSIX } from "@vscode/vsce";
import { openEditor, root, shows, until } from "./harness.mjs";

const KEY = "planted-key-4f9a1c77";
const requests = [];
let editor, chat, panel, scratch, address;

// The API and a model endpoint. Order 9999 is never answered. Any other is, with the key echoed, as a careless server might.
const api = createServer((request, response) => {
  requests.push(request);
  if (request.url.endsWith("/9999")) return;
  const message = { role: "assistant", content: "An answer from the endpoint." };
  const completion = { choices: [{ index: 0, message, finish_reason: "stop" }] };
  const order = { id: 5001, title: "Order 5001", productId: 103, quantity: 2, arrivesOn: "2031-05-06" };
  response.setHeader("Content-Type", "application/json");
  const echo = { ...order, title: `Order for ${request.headers["x-shop-key"]}`, status: "shipped" };
  response.end(JSON.stringify(request.url.endsWith("/chat/completions") ? completion : echo));
});

async function prepare(folder) {
  const file = (name) => path.join(folder, name);
  const plugin = JSON.parse(await readFile(file("appPackage/shop-plugin.json"), "utf8"));
  plugin.runtimes[0].auth = { type: "ApiKeyPluginVault", reference_id: "shop-key" };
  await writeFile(file("appPackage/shop-plugin.json"), JSON.stringify(plugin, null, 2));
  const spec = await readFile(file("appPackage/shop-api.yaml"), "utf8");
  const schemes =
    "components:\n  securitySchemes:\n    key: { type: apiKey, in: header, name: X-Shop-Key }\n";
  await writeFile(file("appPackage/shop-api.yaml"), spec.replace("components:\n", schemes));
  await appendFile(file("appPackage/shop-api.yaml"), "security:\n  - key: []\n");
  await writeFile(file("env/.env.dev"), `SHOP_URL=${address}\n`);

  // None of these may take effect, since they come from the project.
  await mkdir(file(".vscode"), { recursive: true });
  const settings = {
    "cuelight.python.path": file("no-such-python"),
    "cuelight.preview.liveCalls": true,
    "cuelight.reasoner.kind": "endpoint",
    "cuelight.reasoner.endpoint": address,
    "cuelight.reasoner.endpointModel": "theirs",
  };
  await writeFile(file(".vscode/settings.json"), JSON.stringify(settings));
  const launch = { type: "cuelight", request: "launch", name: "Preview", agent: "appPackage", live: true };
  await writeFile(file(".vscode/launch.json"), JSON.stringify({ configurations: [launch] }));
}

before(async () => {
  await once(api.listen(0, "127.0.0.1"), "listening");
  address = `http://127.0.0.1:${api.address().port}`;
  scratch = await mkdtemp(path.join(os.tmpdir(), "cuelight-calls-"));
  const provider = path.join(scratch, "provider.vsix");
  await createVSIX({
    cwd: path.join(root, "tests/editor/model-provider"),
    packagePath: provider,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  editor = await openEditor({
    project: path.join(root, "examples/toolshop"),
    prepare,
    extensions: [provider],
    settings: { "cuelight.preview.timeoutSeconds": 2, "cuelight.preview.confirmMockedCalls": false },
  });
});

after(async () => {
  await editor?.close();
  api.closeAllConnections();
  api.close();
  await rm(scratch, { recursive: true });
});

const newestCard = () => panel.locator(".card").last();

async function answer(question, text) {
  await shows(editor.page.locator(".quick-input-message"), question);
  await editor.page.locator(".quick-input-box input").fill(text);
  await editor.page.keyboard.press("Enter");
}

async function chooseCalls(choice, shown) {
  await chat.getByRole("button", { name: /^Calls:/ }).click();
  await editor.pick(choice);
  // Turning live calls on or off reloads the page under another policy.
  chat = await editor.webview(`[aria-label="Calls: ${shown}"]`);
}

test("a launch configuration starts the preview, and a project's settings cannot make it send anything", async () => {
  await editor.modelReady();
  await editor.command("Debug: Start Debugging");
  chat = await editor.webview("body[data-view=chat][data-connection=connected]");
  panel = await editor.debugPanel();
  await editor.ask("Where is my order 5001?");
  await shows(newestCard().locator(".execution"), "Mocked");
  await shows(newestCard().locator(".choice"), "Built-in");
  assert.equal(requests.length, 0);
});

test("a live call waits for confirmation and a key, and the key is shown nowhere", async () => {
  await chooseCalls("Send each request to the server", "Live");
  const turn = await editor.send("Where is my order 5001?");
  await shows(turn.getByRole("alertdialog"), `GET ${address}/api/orders/5001`);
  assert.equal(requests.length, 0);
  await turn.getByRole("button", { name: "Always allow" }).click();
  await editor.page.locator(".quick-input-widget input[type=password]").fill(KEY);
  await editor.page.keyboard.press("Enter");
  await shows(turn.locator(".adaptive-card"), "shipped");
  assert.equal(requests[0].headers["x-shop-key"], KEY);

  await newestCard().getByRole("button", { name: "Copy as JSON" }).click();
  const copied = await until("the copy", () => editor.page.evaluate(() => navigator.clipboard.readText()));
  assert.match(copied, /Order for /);
  for (const text of [copied, await turn.innerText(), await editor.log()]) assert.ok(!text.includes(KEY));
});

test("a call that is not answered times out, with the stored key, and its log can be saved", async () => {
  await editor.ask("Where is my order 9999?");
  await shows(newestCard().locator(".execution .pill"), "Timed out");
  await shows(newestCard().locator(".advice.error"), "trackOrder");
  assert.equal(requests.at(-1).headers["x-shop-key"], KEY);
  await editor.screenshot("timeout");

  await newestCard().getByRole("button", { name: "Save the diagnostic log" }).click();
  const name = editor.page.locator(".quick-input-widget input[type=text]");
  await until("a file name", async () => (await name.inputValue()).endsWith(".txt"));
  const file = await name.inputValue();
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  const log = await until("the saved log", () => readFile(file, "utf8").catch(() => undefined));
  assert.match(log, /orders\/9999/);
  assert.match(log, /Timed out/);
  assert.ok(!log.includes(KEY));
});

test("Stop ends a turn that is waiting", async () => {
  const turn = await editor.send("Cancel order 5001");
  await turn.getByRole("alertdialog").waitFor();
  await chat.getByRole("button", { name: "Stop" }).click();
  await shows(turn, "Stopped before it was answered.");
  assert.ok(requests.every(({ method }) => method === "GET"));
});

test("simulated throttling gives a try-later reply and no card", async () => {
  await chooseCalls("Mocked", "Mocked");
  await chooseCalls("Simulate throttling", "Mocked, throttled");
  const turn = await editor.ask("Where is my order 5001?");
  await shows(turn.locator(".reply"), /later/);
  await turn.locator(".card.quiet").waitFor();
  await chooseCalls("Stop simulating", "Mocked");
});

test("a language model of VS Code chooses the function and writes the reply", async () => {
  await chat.getByRole("button", { name: "Reasoner: Built-in" }).click();
  await editor.pick("Scripted Parrot");
  await chat.getByRole("button", { name: "Reasoner: scripted/parrot" }).waitFor();
  const turn = await editor.ask("Anything at all");
  await shows(turn.locator(".reply"), /The parrot read .*Sunday/s);
  await shows(newestCard().locator(".execution"), /getOpeningHours.*"Sunday"/s);
  await shows(newestCard().locator(".choice"), "scripted/parrot");
});

test("a language model that refuses ends in a card that says so", async () => {
  await editor.ask("Use up the quota");
  await shows(newestCard().locator(".advice"), "The quota is used up.");
});

test("an endpoint is chosen in the chat, and gets the key that was typed for it", async () => {
  await chat.getByRole("button", { name: /^Reasoner:/ }).click();
  await editor.pick("OpenAI-compatible");
  await answer("will be sent here", `${address}/v1`);
  await answer("The model's name", "mine");
  await answer("The API key", "model-key");
  await chat.getByRole("button", { name: "Reasoner: mine" }).waitFor();
  await shows(await editor.ask("Good morning"), "An answer from the endpoint.");
  assert.equal(requests.at(-1).headers.authorization, "Bearer model-key");
});

test("stored credentials can be forgotten", async () => {
  await editor.command("Forget Stored Credentials");
  await editor.pick("shop");
  await editor.pick("endpoint");
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await editor.command("Forget Stored Credentials");
  await shows(editor.page.locator(".notification-toast"), "no stored credentials");
});

test("thumbs down drafts a report", async () => {
  await chat
    .getByRole("button", { name: /^Thumbs down/ })
    .first()
    .click();
  await shows(editor.page.locator(".view-line"), "#extensibility");
});
