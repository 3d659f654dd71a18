// What a person does in the editor, and ways to wait for what they would see.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const PATIENCE_MS = Number(process.env.CUELIGHT_PATIENCE_MS ?? 60_000);

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeout = PATIENCE_MS) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(200)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}

/** Waits until one of the locator's elements shows `text`. If none does, the failure quotes what they show. */
export async function shows(locator, text) {
  try {
    await locator.filter({ hasText: text, visible: true }).first().waitFor();
  } catch (cause) {
    await locator.page().screenshot({ path: path.join(root, "test-results", `failure-${Date.now()}.png`) });
    throw new Error(`Expected ${text}, and found ${JSON.stringify(await locator.allTextContents())}.`, {
      cause,
    });
  }
}

export function gestures(page, folder) {
  const quickInput = page.locator(".quick-input-widget");
  const row = (text) => quickInput.locator(".monaco-list-row", { hasText: text }).first();

  /** Chooses from the list that is showing. */
  async function pick(text) {
    await row(text).click();
  }

  async function quickOpen(query, choice) {
    // A view that is still opening takes the focus, which closes the list. A person would open it again.
    await until(`"${choice}" in the list`, async () => {
      // Keys pressed inside a webview reach the workbench late, so take the focus out of it first.
      await page.evaluate(() => document.activeElement.tagName === "IFRAME" && document.activeElement.blur());
      await page.keyboard.press("F1");
      try {
        await quickInput.locator("input[type=text]").fill(query, { timeout: 5000 });
        await row(choice).click({ timeout: 10_000 });
        return true;
      } catch (error) {
        if (error.name !== "TimeoutError") throw error;
        return false;
      }
    });
  }

  /** Runs a command by its title in the Command Palette. */
  const command = (title) => quickOpen(`>${title}`, title);

  async function openFile(relative) {
    const file = path.basename(relative);
    await quickOpen(path.join(folder, relative), file);
    await page.locator(`.monaco-editor.focused[data-uri$="/${file}"] .view-line`).first().waitFor();
  }

  /** Selects the first `text` in the focused editor, saved or not. */
  async function select(text) {
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Control+f");
    const find = page.locator(".editor-group-container.active .find-widget.visible");
    await find.getByRole("textbox", { name: "Find", exact: true }).fill(text);
    await find.locator(".matchesCount", { hasText: /^1 of / }).waitFor();
    // Escape would go to a notification, if one is showing.
    await find.getByRole("button", { name: /^Close/ }).click();
  }

  /** Types over the first `text` in a file, without saving. */
  async function replace(relative, text, replacement) {
    await openFile(relative);
    await select(text);
    await page.keyboard.insertText(replacement);
  }

  /** The frame of the webview that holds `selector`. */
  function webview(selector) {
    return until(`a webview with ${selector}`, async () => {
      for (const frame of page.frames().slice(1)) {
        // A frame that is loading or going away refuses the query.
        if (
          await frame
            .locator(selector)
            .count()
            .catch(() => 0)
        )
          return frame;
      }
      return undefined;
    });
  }

  const chat = () => webview("body[data-view=chat]");
  const debugPanel = () => webview("body[data-view=debug]");

  /** Presses F5 in a file of the agent, and waits for the chat. */
  async function startPreview(relative) {
    await openFile(relative);
    await page.locator(".statusbar-item[id$='cuelight.environment']").waitFor();
    await page.keyboard.press("F5");
    const frame = await chat();
    await frame.locator("body[data-connection=connected]").waitFor();
    return frame;
  }

  /** Sends a prompt from the chat, and gives its turn at once. */
  async function send(prompt) {
    const frame = await chat();
    const earlier = await frame.locator(".turn").count();
    await frame.getByRole("textbox", { name: "Prompt" }).fill(prompt);
    await frame.getByRole("textbox", { name: "Prompt" }).press("Enter");
    return frame.locator(".turn").nth(earlier);
  }

  /** Sends a prompt from the chat, allows the call if it is asked to, and gives the turn once it is answered. */
  async function ask(prompt) {
    const turn = await send(prompt);
    const allow = turn.locator(".confirmation .primary");
    await turn.locator(".reply").or(allow).waitFor();
    if (await allow.count()) await allow.click();
    await turn.locator(".reply").waitFor();
    return turn;
  }

  /** Waits for the server, and for the model, without which matching gives other answers. */
  function modelReady() {
    const item = page.locator(".statusbar").getByRole("button", { name: "Cuelight: ready; model ready" });
    return item.waitFor({ timeout: 3 * PATIENCE_MS });
  }

  async function screenshot(title) {
    const file = path.join(root, "test-results", `${title}.png`);
    await page.mouse.move(0, 0);
    await page.screenshot({ path: file });
    return file;
  }

  return {
    pick,
    command,
    openFile,
    select,
    replace,
    webview,
    chat,
    debugPanel,
    startPreview,
    send,
    ask,
    modelReady,
    screenshot,
  };
}
