// Each failure becomes one message, with the buttons that help for its kind.
import * as vscode from "vscode";
import { Failure } from "./installer";
import { saveSetting, type PathSetting } from "./settings";

export interface Remedy {
  title: string;
  run(): unknown;
}

export interface Problem {
  message: string;
  remedies: Remedy[];
}

export const command = (title: string, id: string, ...args: unknown[]): Remedy => ({
  title,
  run: () => vscode.commands.executeCommand(id, ...args),
});

export const SHOW_LOG = command("Show Log", "cuelight.showLog");
export const RESTART = command("Restart the Server", "cuelight.restartServer");
export const REINSTALL = command("Reinstall the Server", "cuelight.reinstall");
export const INSTALL_MODEL = command("Install the Model", "cuelight.installModel");
export const settings = (title: string, query: string) =>
  command(title, "workbench.action.openSettings", query);

const link = (title: string, address: string) => command(title, "vscode.open", vscode.Uri.parse(address));

/** Saving the setting is enough: a change to it starts the next attempt. */
function choose(title: string, setting: PathSetting): Remedy {
  const file = setting === "python.path";
  return {
    title: `${title}…`,
    async run() {
      const options = { title, canSelectFiles: file, canSelectFolders: !file };
      const [chosen] = (await vscode.window.showOpenDialog(options)) ?? [];
      if (chosen) await saveSetting(setting, chosen.fsPath);
    },
  };
}

export function problemOf(stage: "server" | "model", error: unknown): Problem {
  const lead = stage === "server" ? "Cuelight could not start." : "Cuelight could not install its model.";
  const failure =
    error instanceof Failure
      ? error
      : new Failure("other", error instanceof Error ? error.message : String(error));
  const retry = { ...(stage === "server" ? RESTART : INSTALL_MODEL), title: "Retry" };
  const folder =
    stage === "server"
      ? choose("Install from a Folder", "python.packageFolder")
      : settings("Use Local Copies", "@id:cuelight.model.*,cuelight.python.packageFolder");
  const remedies = {
    python: [
      link("Get Python", "https://www.python.org/downloads/"),
      choose("Choose Python", "python.path"),
      retry,
    ],
    network: [retry, settings("Proxy Settings", "http.proxy"), folder],
    package: [retry, folder, SHOW_LOG],
    disk: [retry, SHOW_LOG],
    "long-path": [retry, link("How to Turn Them On", "https://pip.pypa.io/warnings/enable-long-paths")],
    "model-folder": [choose("Choose the Model's Folder", "model.path"), retry],
    other: [retry, SHOW_LOG],
    server: [retry, REINSTALL, SHOW_LOG],
  }[failure.kind];
  return { message: `${lead} ${failure.message}`, remedies };
}

export async function showProblem({ message, remedies }: Problem): Promise<void> {
  const chosen = await vscode.window.showErrorMessage(plain(message), ...remedies);
  await chosen?.run();
}

/** Notifications turn `[text](command:...)` into a link, and pip's output is not ours. */
export const plain = (text: string) => text.replaceAll("](", "] (");
