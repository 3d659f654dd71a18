// The settings that choose what runs. All are machine-scoped, so a workspace cannot set them.
import os from "node:os";
import * as vscode from "vscode";

export type PathSetting = "python.path" | "python.packageFolder" | "model.path" | "model.torchIndex";

const configuration = () => vscode.workspace.getConfiguration("cuelight");

export function pathSetting(name: PathSetting): string {
  // Windows Explorer's "Copy as path" adds the quotes.
  const value = (configuration().get<string>(name) ?? "").trim().replace(/^"(.*)"$/, "$1");
  return value.replace(/^~(?=[\\/])/, () => os.homedir());
}

export const modelPolicy = () => configuration().get<"ask" | "always" | "never">("model.install", "ask");

export async function saveSetting(name: PathSetting | "model.install", value: string): Promise<void> {
  await configuration().update(name, value, vscode.ConfigurationTarget.Global);
}

export function serverEnvironment(): NodeJS.ProcessEnv {
  const folder = pathSetting("model.path");
  // Python is run with -I, which ignores PYTHONPATH, but the processes that pip starts are not.
  return { ...process.env, PYTHONPATH: undefined, ...(folder && { CUELIGHT_MODEL: folder }) };
}

/** pip reads its own files and variables. This adds the editor's proxy, which comes before them. */
export function installerEnvironment(): NodeJS.ProcessEnv {
  const environment = serverEnvironment();
  // Only the user's own value counts: a workspace must not steer downloads.
  const http = <T>(name: string) => vscode.workspace.getConfiguration("http").inspect<T>(name)?.globalValue;
  const proxy = http<string>("proxy");
  const direct = http<string[]>("noProxy")?.join(",");
  const variables = { http_proxy: proxy, https_proxy: proxy, no_proxy: direct };
  for (const [name, value] of Object.entries(variables)) {
    if (value) environment[name] = environment[name.toUpperCase()] = value;
  }
  return environment;
}
