// The chat and the Debug panel by themselves, fed with a real turn of the example agent and with altered ones.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { after, before, test } from "node:test";
import { root, shows, until } from "./harness.mjs";
import { servePages } from "./page.mjs";

const MARKUP = '<img src="https://pictures.example/x.png" class="planted"><b class="planted">bold</b>';
let pages, turn;

before(async () => {
  const ask = ["ask", "examples/toolshop", "Find chisels in the catalogue", "--format", "json"];
  turn = JSON.parse(execFileSync(path.join(root, ".venv/bin/cuelight"), ask, { cwd: root, stdio: "pipe" }));
  pages = await servePages();
});
after(() => pages?.close());

const entry = (changes) => ({ kind: "turn", turn: { ...turn, ...changes }, showCard: true, typed: true });

async function showing(view, entries, options) {
  const opened = await pages.open(view, options);
  await opened.post({
    type: "status",
    status: { connection: "connected", text: "", state: null, pending: null, confirmation: null },
  });
  await opened.post({ type: "feed", entries });
  return opened;
}

function drawing(template, { data = {}, hosts = [], live = false } = {}) {
  const card = {
    ...turn.adaptive_cards[0],
    data,
    image_hosts: hosts,
    template: { type: "AdaptiveCard", version: "1.5", ...template },
  };
  return showing("chat", [entry({ adaptive_cards: [card] })], { live });
}

test("markup in any text of a turn stays text", async () => {
  const fixed = ["tone", "kind", "status", "confidence", "severity", "type", "version", "size", "weight"];
  const marked = JSON.parse(JSON.stringify(turn), (key, value) =>
    typeof value === "string" && !fixed.includes(key) ? value + MARKUP : value,
  );
  for (const view of ["chat", "debug"]) {
    const { page, outside, errors } = await showing(view, [entry(marked)]);
    for (const closed = page.locator("details:not([open]) > summary"); await closed.count();) {
      await closed.first().press("Enter");
    }
    await shows(page.locator(".json-string"), "<b class=");
    if (view === "chat") await shows(page.locator(".adaptive-card"), MARKUP);
    assert.equal(await page.locator(".planted").count(), 0);
    assert.deepEqual([outside, errors], [[], []]);
  }
});

const pictures = (host) => ({
  backgroundImage: `https://${host}/background.png`,
  body: [
    { type: "Image", url: `https://${host}/image.png` },
    { type: "ImageSet", images: [{ url: `https://${host}/set.png` }] },
    {
      type: "Container",
      backgroundImage: { url: `https://${host}/container.png` },
      items: [{ type: "TextBlock", text: `![x](https://${host}/markdown.png)` }],
    },
  ],
  actions: [
    {
      type: "Action.OpenUrl",
      title: "Open",
      url: `https://${host}/page`,
      iconUrl: `https://${host}/icon.png`,
    },
  ],
});

test("images load only from the listed hosts", async () => {
  const hosts = ["*.toolshop.example"];
  const listed = await drawing(pictures("cdn.toolshop.example"), { hosts, live: true });
  await until("five images", () => listed.outside.length === 5);

  const unlisted = await drawing(pictures("nottoolshop.example"), { hosts, live: true });
  await unlisted.page.locator(".image-note").waitFor();
  await unlisted.page.getByRole("link", { name: "Open" }).click();
  assert.deepEqual(await unlisted.calls(), [["openUrl", "https://nottoolshop.example/page"]]);
  assert.deepEqual(unlisted.outside, []);
});

test("while calls are mocked, the page's policy stops even a listed image", async () => {
  const { page, outside } = await drawing(pictures("toolshop.example"), { hosts: ["toolshop.example"] });
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  assert.deepEqual(outside, []);
});

test("Action.Execute sends its verb, its data and the card's inputs", async () => {
  const { page, calls } = await drawing(
    {
      body: [{ type: "Input.Text", id: "note", label: "Note" }],
      actions: [{ type: "Action.Execute", title: "Order", verb: "placeOrder", data: { productId: "${id}" } }],
    },
    { data: { id: 103 } },
  );
  await page.getByRole("textbox", { name: "Note" }).fill("Leave it by the door");
  await page.getByRole("button", { name: "Order", exact: true }).click();
  assert.deepEqual(await calls(), [
    ["cardAction", "shop", "placeOrder", { productId: 103, note: "Leave it by the door" }],
  ]);
});

for (const [fault, body, message] of [
  ["a binding with no value", [{ type: "TextBlock", text: "${colour}" }], "no value for ${colour}"],
  ["an unknown function", [{ type: "TextBlock", text: "${shout(name)}" }], "shout"],
  ["an empty list", [{ type: "TextBlock", $data: "${parts}", text: "${name}" }], "blank"],
  ["an unknown element", [{ type: "TextBlok", text: "Hello" }], "TextBlok"],
]) {
  test(`an Adaptive Card with ${fault} says so, and links to its template`, async () => {
    const { page } = await drawing({ body }, { data: { name: "Saw", parts: [] } });
    await shows(page.locator(".card-problems"), message);
    await shows(page.locator(".card-problems .place"), "product.json");
  });
}

test("the feed keeps the last thousand turns, draws only the open card, and filters", async () => {
  const entries = Array.from({ length: 1000 }, (_, n) =>
    entry({ prompt: `prompt ${n}.`, tone: n % 100 === 7 ? "bad" : "good" }),
  );
  const { page, post } = await showing("debug", entries);
  await post({ type: "entry", entry: entry({ prompt: "the newest" }) });
  assert.equal(await page.locator(".card").count(), 1000);
  await shows(page.locator(".card").first(), "prompt 1.");
  await until("the earlier card to fold", async () => (await page.locator(".execution").count()) === 1);

  const visible = page.locator(".card:not([hidden])");
  await page.getByRole("button", { name: /only cards with problems/ }).click();
  assert.equal(await visible.count(), 10);
  await page.getByRole("searchbox").fill("PROMPT 507.");
  assert.equal(await visible.count(), 1);
});

test("a long conversation draws only the Adaptive Cards in sight", async () => {
  const { page } = await showing(
    "chat",
    Array.from({ length: 1000 }, () => entry()),
  );
  assert.ok((await page.locator(".adaptive-card").count()) < 10);
  await page.locator(".turn").first().scrollIntoViewIfNeeded();
  await page.locator(".turn").first().locator(".adaptive-card").waitFor();
});

test("the arrow keys move through the feed and fold its cards", async () => {
  const { page } = await showing(
    "debug",
    ["one", "two", "three"].map((prompt) => entry({ prompt })),
  );
  await page.locator(".card > summary").last().focus();
  for (const key of ["ArrowLeft", "Home", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.deepEqual(await page.locator(".card[open] .prompt").allTextContents(), ["two"]);
});

test("the prompt box recalls earlier prompts, and sends on Enter", async () => {
  const { page, calls } = await showing(
    "chat",
    ["one", "two"].map((prompt) => entry({ prompt })),
  );
  await page.getByRole("textbox", { name: "Prompt" }).focus();
  for (const key of ["Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await calls(), [["send", "one"]]);
});

test("arguments that are not JSON are not sent, and not lost", async () => {
  const { page, calls } = await showing("debug", [entry()]);
  await page.getByRole("button", { name: /^Edit the arguments/ }).click();
  await page.keyboard.insertText("oops");
  await page.keyboard.press("Control+Enter");
  await shows(page.getByRole("alert"), "JSON");
  assert.match(await page.getByRole("textbox").inputValue(), /oops/);
  assert.deepEqual(await calls(), []);
});
