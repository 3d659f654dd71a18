// Settings that choose a program, an endpoint or live calls have machine scope in package.json, so VS Code
// never takes them from a workspace.
import * as vscode from "vscode";
import type { PreviewOptions, ReasonerSettings } from "../protocol";

const settings = () => vscode.workspace.getConfiguration("cuelight");

export function serverSettings(): { store: boolean; trusted: boolean } {
  return { store: settings().get("store", false), trusted: vscode.workspace.isTrusted };
}

export function reasonerSettings(): ReasonerSettings {
  const kind = settings().get<ReasonerSettings["kind"]>("reasoner.kind", "builtin");
  return {
    kind,
    model: settings().get(kind === "editor" ? "reasoner.editorModel" : "reasoner.endpointModel", ""),
    endpoint: settings().get("reasoner.endpoint", ""),
  };
}

export function previewOptions(): PreviewOptions {
  return {
    // The preview follows the environment that the status bar shows.
    environment: null,
    live: settings().get("preview.liveCalls", false),
    server: settings().get("preview.server", ""),
    throttle: false,
    confirm_mocked: settings().get("preview.confirmMockedCalls", true),
    timeout_seconds: settings().get("preview.timeoutSeconds", 10),
    reasoner: reasonerSettings(),
    locale: Intl.DateTimeFormat().resolvedOptions().locale,
  };
}

/** Writes the user's own settings, in the order given. */
export async function saveSettings(values: Record<string, string>): Promise<void> {
  for (const [key, value] of Object.entries(values)) {
    await settings().update(key, value, vscode.ConfigurationTarget.Global);
  }
}
