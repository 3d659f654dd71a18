// The status bar's environment and instructions count, for the file in the active editor.
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import type { Projects } from "./projects";
import type { Server } from "./server";

export async function pickEnvironment(projects: Projects, root?: vscode.Uri): Promise<void> {
  const project = await projects.choose(root);
  if (!project) return;
  const names = project.environments.length ? project.environments : [project.environment];
  const chosen = await vscode.window.showQuickPick(
    names.map((name) => ({ label: name, description: name === project.environment ? "current" : "" })),
    {
      title: `Environment of ${project.name}`,
      placeHolder: "Its env files give the values of ${{VARIABLES}}",
    },
  );
  if (chosen) await projects.setEnvironment(project.root, chosen.label);
}

export function createStatusBar(context: vscode.ExtensionContext, server: Server, projects: Projects): void {
  const environment = vscode.window.createStatusBarItem("environment", vscode.StatusBarAlignment.Right, 101);
  environment.name = "Cuelight Environment";
  environment.command = "cuelight.selectEnvironment";
  const instructions = vscode.window.createStatusBarItem(
    "instructions",
    vscode.StatusBarAlignment.Right,
    102,
  );
  instructions.name = "Cuelight Instructions Length";
  instructions.tooltip = "Characters in the agent's instructions, after variables are filled in";

  const activeUri = () => vscode.window.activeTextEditor?.document.uri;

  function showEnvironment(): void {
    const project = projects.of(activeUri());
    if (!project) return environment.hide();
    environment.text = `$(layers) ${project.environment}`;
    environment.tooltip = `Switch the environment of ${project.name}`;
    environment.accessibilityInformation = { label: `Environment: ${project.environment}` };
    environment.show();
  }

  async function showInstructions(): Promise<void> {
    const uri = activeUri();
    const length =
      uri &&
      projects.of(uri) &&
      (await server.request("cuelight/instructions", { uri: uri.toString() }).catch(() => null));
    if (uri !== activeUri()) return;
    if (!length) return instructions.hide();
    instructions.text = `Instructions: ${length.count.toLocaleString("en")} / ${length.limit.toLocaleString("en")}`;
    instructions.backgroundColor =
      length.count > length.limit ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    instructions.show();
  }

  function update(): void {
    showEnvironment();
    void showInstructions();
  }

  let typing: NodeJS.Timeout | undefined;
  registerCommands(context, { selectEnvironment: () => pickEnvironment(projects) });
  context.subscriptions.push(
    environment,
    instructions,
    projects.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri !== activeUri()) return;
      clearTimeout(typing);
      typing = setTimeout(update, 150);
    }),
  );
}
