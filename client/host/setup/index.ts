// Gets from a fresh install of the extension to a running server, and shows how that stands.
import * as vscode from "vscode";
import { Failure, Installer, type InstalledServer } from "./installer";
import { ModelSetup } from "./model";
import { withProgress } from "./progress";
import { REINSTALL, RESTART, SHOW_LOG, problemOf, showProblem, type Problem } from "./remedies";
import { serverEnvironment } from "./settings";
import { Status, type Condition } from "./status";

export interface ServerLaunch {
  command: string;
  args: string[];
  options: { cwd: string; env: NodeJS.ProcessEnv };
}

export interface ServerControl {
  /** Stops any running server and starts this one. Rejects if it does not start. */
  start(launch: ServerLaunch): Promise<void>;
  stop(): Promise<void>;
  retryModel(): Promise<void>;
}

export interface Setup {
  /**
   * Installs and starts the server, once. False means that it failed and the user has been told.
   * When the user has `requested` something that needs the server, an earlier failure is tried again.
   */
  start(requested?: boolean): Promise<boolean>;
  modelChanged(status: { model: Condition["state"]; detail?: string | null }): void;
  /** The server died and will not be restarted. */
  serverStopped(): void;
}

const SERVER_SETTINGS = ["cuelight.python.path", "cuelight.model.path"];
const SOURCE_SETTINGS = ["cuelight.python.packageFolder", "cuelight.model.torchIndex", "http.proxy"];

export function createSetup(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  control: ServerControl,
): Setup {
  const installer = new Installer(context, log);
  const status = new Status();
  const model = new ModelSetup(installer, status, () => control.retryModel());
  let attempt: Promise<boolean> | undefined;
  let running: InstalledServer | undefined;
  let failed = false;

  function fail(problem: Problem, announce = true): void {
    running = undefined;
    failed = true;
    log.error(problem.message);
    status.setServer({ state: "failed", problem });
    if (announce) void showProblem(problem);
  }

  async function launch(fresh: boolean): Promise<boolean> {
    running = undefined;
    failed = false;
    status.setServer({ state: "starting" });
    try {
      await control.stop(); // Windows cannot replace the files of a running server.
      model.serverReported(undefined);
      const server = await withProgress("Setting up Cuelight", (watcher) =>
        installer.installServer(fresh, watcher),
      );
      log.info(
        `Starting ${server.python}, ${server.private ? "the private environment" : "which has this version"}.`,
      );
      // -I keeps the working folder and PYTHONPATH from supplying modules.
      const args = ["-I", "-m", "cuelight", "serve"];
      const options = { cwd: installer.storage, env: serverEnvironment() };
      await control.start({ command: server.python, args, options }).catch((error: unknown) => {
        log.error(String(error));
        throw new Failure("server", "Its server stopped at once; the log says why.");
      });
      running = server;
      status.setServer({ state: "ready" });
      void model.offer(server, false);
      return true;
    } catch (error) {
      const cancelled = error instanceof vscode.CancellationError;
      fail(
        problemOf("server", cancelled ? new Failure("other", "Its set-up was cancelled.") : error),
        !cancelled,
      );
      return false;
    }
  }

  const start = (requested = false) => (requested && failed ? restart() : (attempt ??= launch(false)));
  const restart = (fresh = false) => (attempt = Promise.resolve(attempt).then(() => launch(fresh)));

  async function reinstall(): Promise<void> {
    const detail =
      "This removes its private Python environment, with the model's libraries, and installs it again.";
    if (
      await vscode.window.showWarningMessage(
        "Reinstall Cuelight's server?",
        { modal: true, detail },
        "Reinstall",
      )
    ) {
      await restart(true);
    }
  }

  async function installModel(): Promise<void> {
    await start(true);
    if (running) await model.offer(running, true);
  }

  function settingsChanged(change: vscode.ConfigurationChangeEvent): void {
    const changed = (names: string[]) => names.some((name) => change.affectsConfiguration(name));
    if (!attempt) return;
    if (changed(SERVER_SETTINGS) || (!running && changed(SOURCE_SETTINGS))) void restart();
    else if (running && changed([...SOURCE_SETTINGS, "cuelight.model.install"]))
      void model.offer(running, false);
  }

  context.subscriptions.push(
    status,
    vscode.commands.registerCommand("cuelight.showStatus", () => status.showActions()),
    vscode.commands.registerCommand("cuelight.showLog", () => log.show()),
    vscode.commands.registerCommand("cuelight.restartServer", () => restart()),
    vscode.commands.registerCommand("cuelight.reinstall", reinstall),
    vscode.commands.registerCommand("cuelight.installModel", installModel),
    vscode.workspace.onDidChangeConfiguration(settingsChanged),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && running && model.lookAgain(running)),
  );

  return {
    start,
    modelChanged: ({ model: state, detail }) => model.serverReported({ state, detail }),
    serverStopped() {
      if (!running) return; // A server that never started has its own message.
      fail({ message: "Cuelight's server keeps stopping.", remedies: [RESTART, REINSTALL, SHOW_LOG] });
    },
  };
}
