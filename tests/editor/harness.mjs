// Runs the packaged extension in real VS Code (code-server, shown in headless Chromium) with a fresh profile.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { gestures, PATIENCE_MS, root } from "./gestures.mjs";
import { descendants, findChromium, findCodeServer } from "./programs.mjs";

export { root, shows, until } from "./gestures.mjs";

const { name, version } = JSON.parse(await readFile(path.join(root, "package.json"), "utf8"));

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
  "remote.autoForwardPorts": false,
  "editor.minimap.enabled": false,
  // Typed text must arrive as it was typed.
  "editor.autoClosingBrackets": "never",
  "editor.autoClosingQuotes": "never",
  "editor.autoSurround": "never",
  "editor.quickSuggestions": { other: false, comments: false, strings: false },
};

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
