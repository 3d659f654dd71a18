import * as vscode from "vscode";
import { registerCommands, showError } from "./commands";
import { forgetCredentials, provideCredential } from "./credentials";
import { complete } from "./languageModel";
import { createPreview } from "./preview";
import { Projects } from "./projects";
import { Server } from "./server";
import { createSetup } from "./setup";
import { createStatusBar } from "./statusBar";
import { createTesting } from "./testing";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Cuelight", { log: true });
  const server = (running = new Server(log));
  const setup = createSetup(context, log, {
    start: (launch) => server.start(launch),
    stop: () => server.stop(),
    retryModel: async () => void (await server.request("cuelight/retryModel", {})),
  });
  server.onNotification("cuelight/status", (status) => setup.modelChanged(status));
  server.onDidGiveUp(() => setup.serverStopped());
  server.onRequest("cuelight/preview/credential", (params, token) =>
    provideCredential(context, params, token),
  );
  server.onRequest("cuelight/preview/languageModel", complete);
  context.subscriptions.push(
    log,
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.sendSettings()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("cuelight.store")) void server.sendSettings();
    }),
  );

  const projects = new Projects(context, server, (requested) => setup.start(requested));
  createStatusBar(context, server, projects);
  createPreview(context, server, projects, createTesting(context, server, projects));
  registerCommands(context, { forgetCredentials: () => forgetCredentials(context) });
  projects.startIfWanted().catch(showError);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
