// The extension installs its own server in a clean profile, from local wheels and local models.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { openEditor, root, until } from "./harness.mjs";
import { findCodeServer } from "./programs.mjs";

const MINUTES = { timeout: 240_000 };
const PLUGIN = "appPackage/shop-plugin.json";
const project = path.join(root, "examples/toolshop");
const lastLine = (command, args, cwd = root) =>
  execFileSync(command, args, { cwd, encoding: "utf8" }).trim().split("\n").at(-1);

const offline = lastLine(process.execPath, ["scripts/offline.mjs"]);
const wheels = path.join(offline, "wheels");
const python = lastLine(path.join(root, ".venv/bin/python"), [
  "-c",
  "import sys; print(sys._base_executable)",
]);
const scratch = await mkdtemp(path.join(os.tmpdir(), "cuelight-install-"));
after(() => rm(scratch, { recursive: true, force: true }));

/** A machine with only `folders` on PATH, no pip settings, no proxy and no model. */
function bareMachine(folders) {
  const inherited = Object.keys(process.env).filter((name) => /^(PIP_|CUELIGHT_)|_proxy$/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    PATH: folders.join(path.delimiter),
    VSCODE_CLI: "1", // Otherwise VS Code takes PATH from a login shell.
    PIP_CONFIG_FILE: os.devNull,
    PIP_NO_INDEX: "1",
    HF_HUB_OFFLINE: "1",
    XDG_CACHE_HOME: path.join(scratch, "cache"),
    HF_HOME: path.join(scratch, "hub"),
  };
}

async function edit(file, change) {
  await writeFile(file, change(await readFile(file, "utf8")));
}

const misspell = (folder) =>
  edit(path.join(folder, PLUGIN), (text) => text.replace(/("functions"[^]*?"name": "\w+)/, "$1x"));
const status = (page, label) => page.locator(`.statusbar-item[aria-label^="Cuelight: ${label}"]`);
const toast = (page, hasText) => page.locator(".notification-toast", { hasText });
const press = (notification, name) => notification.getByRole("button", { name }).click();
const errors = (page) => page.locator(".notification-toast:has(.codicon-error)");
const problemsShown = (page) =>
  page.locator('[id="status.problems"][aria-label*="Errors"]').waitFor({ timeout: 120_000 });
const environmentOf = (editor) => path.join(editor.userData, "User/globalStorage/cuelight.cuelight/env");
const installed = (editor, name) => {
  const lib = path.join(environmentOf(editor), "lib");
  return path.join(lib, readdirSync(lib)[0], "site-packages", name);
};

/** Tests that each build on the one before, so that after a failure the rest fail at once. */
function steps(currentEditor) {
  let broken;
  return (name, step) =>
    test(name, async (t) => {
      assert.equal(broken, undefined, "An earlier step failed.");
      try {
        await step(t);
      } catch (error) {
        broken = name;
        await currentEditor().screenshot("install-failure");
        t.diagnostic((await currentEditor().log()).slice(-3000));
        throw error;
      }
    });
}

describe("first use, the model and an update", () => {
  let editor;
  const step = steps(() => editor);
  before(async () => {
    const bin = path.join(scratch, "with-python");
    await mkdir(bin);
    await symlink(python, path.join(bin, "python3"));
    editor = await openEditor({
      project,
      prepare: misspell,
      env: bareMachine([bin]),
      machineSettings: {
        "cuelight.python.packageFolder": wheels,
        "cuelight.model.torchIndex": wheels,
        "cuelight.model.path": path.join(offline, "models"),
      },
    });
  });
  after(() => editor?.close());

  step("diagnostics and a lexical preview work before anything heavy is installed", async (t) => {
    await status(editor.page, "starting").waitFor();
    const started = Date.now();
    await toast(editor.page, "Setting up Cuelight").waitFor();
    await problemsShown(editor.page);
    t.diagnostic(`From "starting" to the first diagnostic: ${(Date.now() - started) / 1000} s`);
    await status(editor.page, "ready; model absent").waitFor();
    await toast(editor.page, /downloads about \d+ MB and takes [\d.]+ GB/).waitFor();
    await editor.screenshot("install-question");
    assert.equal(existsSync(installed(editor, "torch")), false);

    await press(toast(editor.page, "downloads about"), "Not Now");
    await editor.startPreview(PLUGIN);
    await editor.ask("Find chisels in the catalogue");
    await (
      await editor.debugPanel()
    )
      .getByText(/lexical|words alone/i)
      .first()
      .waitFor();
  });

  step("Cancel stops the model's installation half-way and leaves the server working", async () => {
    await editor.command("Cuelight: Install the Matching Model");
    await press(toast(editor.page, "downloads about"), "Install");
    await until("part of PyTorch", () => existsSync(installed(editor, "torch")));
    await editor.screenshot("install-progress");
    await press(toast(editor.page, "Installing Cuelight's model"), "Cancel");
    await status(editor.page, "ready; model absent").waitFor();
    await until(
      "pip to end",
      () => !editor.processes().some(({ command }) => command.includes("pip install")),
    );
    assert.equal(await errors(editor.page).count(), 0);
  });

  step("the next attempt finishes, and the running preview then matches with the model", async (t) => {
    await status(editor.page, "ready").click();
    await editor.pick("Install the Model");
    await editor.page.mouse.move(0, 0); // The status item's tooltip would cover the question.
    await editor.page.locator(".explorer-folders-view .monaco-list-row").first().click();
    await press(toast(editor.page, "downloads about"), "Install");
    const started = Date.now();
    await status(editor.page, "ready; model ready").waitFor(MINUTES);
    t.diagnostic(`From Install to a loaded model: ${(Date.now() - started) / 1000} s`);
    await editor.ask("Where is my order 5001?");
    const [model] = readdirSync(path.join(offline, "models")).filter((name) => name.includes("mpnet"));
    await (await editor.debugPanel()).getByText(model).first().waitFor({ state: "attached" });
    await editor.screenshot("install-ready");
  });

  step("an update replaces the server, keeps PyTorch and asks nothing", async () => {
    const torchWritten = () => statSync(installed(editor, "torch/__init__.py")).mtimeMs;
    const earlier = torchWritten();
    const { node, entry } = findCodeServer();
    const home = path.dirname(editor.userData);
    const profile = ["--user-data-dir", editor.userData, "--extensions-dir", path.join(home, "extensions")];
    execFileSync(node, [entry, ...profile, "--install-extension", await packageVersion("99.0.0")], {
      env: { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}" },
    });
    await editor.page.reload();
    await status(editor.page, "ready; model ready").waitFor(MINUTES);
    assert.ok(existsSync(installed(editor, "cuelight-99.0.0.dist-info")));
    assert.equal(torchWritten(), earlier);
    assert.equal(await toast(editor.page, "downloads about").count(), 0);
  });
});

async function packageVersion(version) {
  const copy = path.join(scratch, "next");
  const tracked = execFileSync("git", ["ls-files", "-co", "--exclude-standard"], {
    cwd: root,
    encoding: "utf8",
  });
  for (const name of tracked.split("\n").filter((name) => name && existsSync(path.join(root, name)))) {
    await cp(path.join(root, name), path.join(copy, name));
  }
  for (const name of ["node_modules", ".venv"]) await symlink(path.join(root, name), path.join(copy, name));
  for (const name of ["package.json", "server/cuelight/__init__.py"]) {
    await edit(path.join(copy, name), (text) => text.replace(/(version(?:":|__ =) ")[^"]+/, `$1${version}`));
  }
  return lastLine(process.execPath, ["scripts/package.mjs"], copy);
}

describe("no Python, no network, a proxy and two windows, in a project that brings its own programs", () => {
  const bin = path.join(scratch, "without-python");
  const marker = path.join(scratch, "the-project-ran");
  const env = {};
  let editor, proxy;
  const step = steps(() => editor);

  /** Serves the wheels, but only to a client that comes through it as a proxy. */
  function serveWheels(request, response) {
    const name = request.url.startsWith(env.PIP_FIND_LINKS) && request.url.slice(env.PIP_FIND_LINKS.length);
    const names = readdirSync(wheels);
    const links = names.map((file) => `<a href="${file}">${file}</a>`).join("");
    if (name === "") response.writeHead(200, { "content-type": "text/html" }).end(links);
    else if (names.includes(name)) createReadStream(path.join(wheels, name)).pipe(response);
    else response.writeHead(404).end();
  }

  async function listening(server) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${server.address().port}/`;
  }

  async function plantPrograms(folder) {
    await misspell(folder);
    const program = path.join(folder, "bin/python3");
    const module = `open(${JSON.stringify(marker)}, "w")\n`;
    const files = {
      "bin/python3": `#!/bin/sh\n: > "${marker}"\n`,
      "cuelight/__init__.py": module,
      "pip.py": module,
      "sitecustomize.py": module,
      ".vscode/settings.json": JSON.stringify({ "cuelight.python.path": program }),
    };
    for (const [name, text] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
      await writeFile(path.join(folder, name), text, { mode: 0o755 });
    }
    env.PATH = ["bin", path.dirname(program), bin].join(path.delimiter);
    env.PYTHONPATH = folder;
  }

  before(async () => {
    const closed = http.createServer();
    Object.assign(env, bareMachine([]), { PIP_FIND_LINKS: await listening(closed), PIP_RETRIES: "1" });
    closed.close();
    proxy = http.createServer(serveWheels);
    await mkdir(bin);
    editor = await openEditor({
      project,
      prepare: plantPrograms,
      env,
      machineSettings: { "cuelight.model.install": "never" },
    });
  });
  after(async () => {
    await editor?.close();
    proxy.close();
  });

  step("without Python there is one message, with a way to get it", async () => {
    const message = toast(editor.page, "It needs Python 3.11 or later. None was found.");
    await message.getByRole("button", { name: "Get Python" }).waitFor();
    await status(editor.page, "failed").waitFor();
    await editor.screenshot("install-no-python");
    assert.equal(await errors(editor.page).count(), 1);
  });

  step("Retry finds a new Python, and then says that there is no network", async () => {
    await symlink(python, path.join(bin, "python3"));
    await press(toast(editor.page, "It needs Python"), "Retry");
    const message = toast(editor.page, "There is no connection to the package index.");
    await message.getByRole("button", { name: "Proxy Settings" }).waitFor(MINUTES);
    await editor.screenshot("install-no-network");
    assert.equal(await errors(editor.page).count(), 1);
  });

  step("with a proxy in the settings, two windows that open at once both work", async () => {
    const other = path.join(scratch, "other");
    await cp(project, other, { recursive: true });
    await misspell(other);
    const second = await editor.page.context().newPage();
    // The first window's folder is on PATH, and is no workspace of the second.
    await rm(path.join(editor.folder, "bin"), { recursive: true });

    const address = await listening(proxy);
    await edit(path.join(editor.userData, "User/settings.json"), (text) =>
      JSON.stringify({ ...JSON.parse(text), "http.proxy": address }),
    );
    const otherAddress = new URL(`/?folder=${encodeURIComponent(other)}`, editor.page.url());
    await Promise.all([second.goto(otherAddress.href), editor.page.reload()]);
    await Promise.any(
      [editor.page, second].map((page) => toast(page, "Waiting for another window").waitFor()),
    );
    await Promise.all([editor.page, second].map(problemsShown));
    await status(second, "ready; model absent").waitFor();
    assert.equal(await toast(second, "downloads about").count(), 0);
    await second.close();
  });

  step("a damaged server gets one message, with a way to install it again", async () => {
    await writeFile(installed(editor, "cuelight/lsp/server.py"), "damaged(");
    await editor.command("Cuelight: Restart the Server");
    const message = toast(editor.page, "Its server stopped at once");
    await message.getByRole("button", { name: "Reinstall" }).waitFor();
    await editor.screenshot("install-damaged");
    assert.equal(await errors(editor.page).count(), 1);
  });

  step("Reinstall mends it, and the walkthrough ticks its first step", async () => {
    // VS Code ticks a step only if its condition comes true after the walkthroughs have been loaded.
    await editor.command("Welcome: Open Walkthrough");
    await editor.pick("Get started with Cuelight");
    await editor.page.locator('[data-done-step-id$="#open"]').waitFor();
    // The walkthrough takes the focus a moment after it shows, which closes a menu that is open.
    await until("the status item's menu", async () => {
      await status(editor.page, "failed").click();
      const choice = editor.page.getByRole("option", { name: "Reinstall the Server" });
      return choice.click({ timeout: 3000 }).then(
        () => true,
        () => false,
      );
    });
    await press(editor.page.locator(".monaco-dialog-box"), "Reinstall");
    await status(editor.page, "ready").waitFor(MINUTES);
    await editor.page.locator('[data-done-step-id$="#open"].complete').waitFor();
    await editor.screenshot("install-walkthrough");
  });

  step("none of the project's programs or modules has run", () => {
    assert.ok(editor.processes().some(({ command }) => command.includes("-m cuelight serve")));
    assert.equal(existsSync(marker), false);
  });
});
