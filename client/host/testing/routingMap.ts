// Shows the server's routing map. The page has no script: its links are the commands allowed here.
import * as vscode from "vscode";
import type { Server } from "../server";

const LINKED_COMMANDS = ["cuelight.reveal", "cuelight.fixFailure", "cuelight.fixPrompt"];

export function createRoutingMap(server: Server) {
  const panels = new Map<string, vscode.WebviewPanel>();

  const request = (root: string, token?: vscode.CancellationToken) =>
    server.request("cuelight/tests/map", { uri: root }, token);

  function open(root: string, title: string): vscode.WebviewPanel {
    // It shares the chat's column, since a third would be too narrow for a table.
    const panel = vscode.window.createWebviewPanel("cuelight.routingMap", title, vscode.ViewColumn.Two, {
      enableCommandUris: LINKED_COMMANDS,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    panels.set(root, panel);
    panel.onDidDispose(() => panels.delete(root));
    return panel;
  }

  async function show(root: string): Promise<void> {
    const { title, html } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Drawing the routing map" },
      () => request(root),
    );
    const panel = panels.get(root) ?? open(root, title);
    panel.webview.html = html;
    panel.reveal();
  }

  async function redraw(root: string): Promise<void> {
    const { html } = await request(root);
    const panel = panels.get(root);
    if (panel) panel.webview.html = html;
  }

  /** While a file is half typed there may be no map. The last one then stays, and its title says so. */
  function changed(root: string): void {
    const retitle = (mark: string) => () => {
      const panel = panels.get(root);
      if (panel) panel.title = panel.title.replace(/( \(out of date\))?$/, mark);
    };
    if (panels.has(root)) redraw(root).then(retitle(""), retitle(" (out of date)"));
  }

  return { show, changed };
}
