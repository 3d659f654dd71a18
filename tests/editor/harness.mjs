// Runs the packaged extension in real VS Code (code-server, shown in headless Chromium) with a fresh profile.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { descendants, findChromium, findCodeServer } from "./programs.mjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const { name, version } = JSON.parse(await readFile(path.join(root, "package.json"), "utf8"));
const PATIENCE_MS = Number(process.env.CUELIGHT_PATIENCE_MS ?? 60_000);

const QUIET_PROFILE = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  "git.enabled": false,
  "editor.minimap.enabled": false,
  // Typed text must arrive as it was typed.
  "editor.autoClosingBrackets": "never",
  "editor.autoClosingQuotes": "never",
  "editor.autoSurround": "never",
  "editor.quickSuggestions": { other: false, comments: false, strings: false },
};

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

export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

async function writeJson(file, value) {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, JSON.stringify(value, null, 2));
}

async function listeningAddress(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server ended before it was listening.");
}

/** What the extension and its server wrote to the Output panel. */
async function extensionLog(userData) {
  const logs = path.join(userData, "logs");
  const files = (await readdir(logs, { recursive: true })).filter((file) => file.endsWith("Cuelight.log"));
  return (await Promise.all(files.map((file) => readFile(path.join(logs, file), "utf8")))).join("");
}

/**
 * Opens a copy of `project` in VS Code. Call `close()` on the result.
 *
 * @param {object} options
 * @param {string} options.project The folder to copy.
 * @param {(folder: string) => Promise<void>} [options.prepare] Alters the copy before it is opened.
 * @param {string} [options.vsix] By default CUELIGHT_VSIX, or the package in dist/.
 * @param {string[]} [options.extensions] More .vsix files to install.
 * @param {object} [options.settings] User settings.
 * @param {object} [options.machineSettings] By default, `cuelight.python.path` names the checkout's .venv.
 * @param {object} [options.env] More environment variables for VS Code and all that it starts.
 * @param {boolean} [options.askTrust] Leaves workspace trust on, so the folder starts untrusted.
 */
export async function openEditor({
  project,
  prepare,
  vsix = process.env.CUELIGHT_VSIX ?? path.join(root, "dist", `${name}-${version}.vsix`),
  extensions = [],
  settings = {},
  machineSettings = { "cuelight.python.path": path.join(root, ".venv/bin/python") },
  env = {},
  askTrust = false,
}) {
  const { node, entry } = findCodeServer();
  if (!existsSync(vsix)) throw new Error(`${vsix} does not exist. Build it with \`npm run package\`.`);

  const home = await mkdtemp(path.join(os.tmpdir(), "cuelight-editor-"));
  const folder = path.join(home, path.basename(project));
  const userData = path.join(home, "data");
  await cp(project, folder, { recursive: true });
  await prepare?.(folder);
  await writeJson(path.join(userData, "User/settings.json"), { ...QUIET_PROFILE, ...settings });
  await writeJson(path.join(userData, "Machine/settings.json"), machineSettings);

  const profile = [entry, "--user-data-dir", userData, "--extensions-dir", path.join(home, "extensions")];
  const environment = {
    ...process.env,
    XDG_CONFIG_HOME: path.join(home, "config"),
    XDG_DATA_HOME: path.join(home, "share"),
    EXTENSIONS_GALLERY: "{}",
    ...env,
  };
  const installs = [vsix, ...extensions].flatMap((file) => ["--install-extension", file]);
  await promisify(execFile)(node, [...profile, ...installs], { env: environment });

  const flags =
    "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
  const server = spawn(
    node,
    [...profile, ...flags.split(" "), ...(askTrust ? [] : ["--disable-workspace-trust"])],
    {
      env: environment,
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const exited = once(server, "exit");
  let browser;

  async function close() {
    const started = descendants(server.pid);
    await browser?.close();
    server.kill("SIGKILL");
    for (const { pid } of started) {
      try {
        process.kill(pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    }
    await exited;
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const address = await listeningAddress(server);
    server.stdout.resume();
    browser = await launchChromium();
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return {
      page,
      folder,
      userData,
      close,
      log: () => extensionLog(userData),
      processes: () => descendants(server.pid),
      ...gestures(page, folder),
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** What a person does in the editor. */
function gestures(page, folder) {
  const quickInput = page.locator(".quick-input-widget");
  const row = (text) => quickInput.locator(".monaco-list-row", { hasText: text }).first();

  /** Chooses from the list that is showing. */
  async function pick(text) {
    await row(text).click();
  }

  async function quickOpen(query, choice) {
    // Keys pressed inside a webview reach the workbench late, so take the focus out of it first.
    await page.evaluate(() => document.activeElement.tagName === "IFRAME" && document.activeElement.blur());
    await page.keyboard.press("F1");
    await quickInput.locator("input[type=text]").fill(query);
    await pick(choice);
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
