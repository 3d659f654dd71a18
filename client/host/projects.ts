// The agents that the server has found, and which one a command is meant for.
import * as vscode from "vscode";
import type { ProjectInfo, Server } from "./server";

const AGENT_MARKS =
  /"(copilotAgents|copilotExtensions|name_for_human|conversation_starters)"\s*:|"composeExtensions"\s*:\s*\[\s*\{|\/copilot\/(declarative-agent|plugin)\//;
const ENVIRONMENTS_KEY = "environments";

/** A cheap guess, which decides only whether the server is worth installing and starting. */
function seemsAnAgent(text: string): boolean {
  return AGENT_MARKS.test(text) || (/"instructions"\s*:/.test(text) && /"version"\s*:\s*"v1\./.test(text));
}

function seemsAnAgentFile(document: vscode.TextDocument): boolean {
  return (
    document.uri.scheme === "file" && /^jsonc?$/.test(document.languageId) && seemsAnAgent(document.getText())
  );
}

async function workspaceSeemsToHoldAnAgent(): Promise<boolean> {
  const pattern = "**/{*[mM]anifest*.json,*[aA]gent*.json,*[pP]lugin*.json}";
  for (const uri of await vscode.workspace.findFiles(pattern, "**/{node_modules,.venv}/**", 500)) {
    const bytes = await vscode.workspace.fs.readFile(uri).then(undefined, () => new Uint8Array());
    if (seemsAnAgent(new TextDecoder().decode(bytes))) return true;
  }
  return false;
}

/** Python and VS Code spell the same URI differently, drive letters above all. */
const pathOf = (uri: string) => vscode.Uri.parse(uri).fsPath;

export class Projects {
  all: ProjectInfo[] = [];
  private byFile = new Map<string, ProjectInfo>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly startServer: (requested: boolean) => Promise<boolean>,
  ) {
    server.onNotification("cuelight/projectsChanged", () => void this.refresh());
    server.onDidStart(() => void this.restoreEnvironments());
    context.subscriptions.push(
      vscode.workspace.onDidOpenTextDocument((document) => this.startFor(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.startFor(document)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => void this.startIfWanted()),
      vscode.window.onDidChangeActiveTextEditor(() => this.markActiveFile()),
    );
    this.markActiveFile();
  }

  /** Starts the server if the workspace or an open file seems to hold an agent. */
  async startIfWanted(): Promise<void> {
    if (vscode.workspace.textDocuments.some(seemsAnAgentFile) || (await workspaceSeemsToHoldAnAgent())) {
      await this.startServer(false);
    }
  }

  /** Starts the server for something that the user asked for. When that fails, they have been told. */
  ready(): Promise<boolean> {
    return this.startServer(true);
  }

  /** The project that refers to this file. */
  of(uri: vscode.Uri | undefined): ProjectInfo | undefined {
    return uri?.scheme === "file" ? this.byFile.get(uri.fsPath) : undefined;
  }

  /** The project of a file or folder, by default the active file. Where that does not settle it, the user is asked. */
  async choose(uri = vscode.window.activeTextEditor?.document.uri): Promise<ProjectInfo | undefined> {
    if (!(await this.ready())) return undefined;
    const own =
      uri?.scheme === "file" && (await this.server.request("cuelight/project", { uri: uri.toString() }));
    if (own) return own;
    await this.refresh();
    if (this.all.length === 0) {
      void vscode.window.showInformationMessage(
        "Cuelight found no agent here. Open a folder that holds a declarative agent, a plugin or a message extension. A TypeSpec project must be compiled first.",
      );
    }
    if (this.all.length <= 1) return this.all[0];
    const items = this.all.map((project) => ({
      label: project.name,
      description: vscode.workspace.asRelativePath(pathOf(project.root)),
      project,
    }));
    return (await vscode.window.showQuickPick(items, { title: "Choose an agent", matchOnDescription: true }))
      ?.project;
  }

  async setEnvironment(root: string, name: string): Promise<void> {
    await this.server.request("cuelight/setEnvironment", { uri: root, name });
    await this.context.workspaceState.update(ENVIRONMENTS_KEY, {
      ...this.chosenEnvironments(),
      [root]: name,
    });
    await this.refresh();
  }

  private chosenEnvironments(): Record<string, string> {
    return this.context.workspaceState.get(ENVIRONMENTS_KEY, {});
  }

  private async restoreEnvironments(): Promise<void> {
    await this.refresh();
    for (const { root, environment, environments } of this.all) {
      const name = this.chosenEnvironments()[root];
      if (name && name !== environment && environments.includes(name)) await this.setEnvironment(root, name);
    }
  }

  private startFor(document: vscode.TextDocument): void {
    if (!this.server.running && seemsAnAgentFile(document)) void this.startServer(false);
  }

  private async refresh(): Promise<void> {
    if (!this.server.running) return;
    this.all = await this.server.request("cuelight/projects", {});
    this.byFile = new Map(
      this.all.flatMap((project) => project.files.map((file) => [pathOf(file), project])),
    );
    this.markActiveFile();
    this.changed.fire();
  }

  /** F5 and the Preview button depend on this key. The guess covers a server that is still starting. */
  private markActiveFile(): void {
    const document = vscode.window.activeTextEditor?.document;
    const inAgent = document && (this.of(document.uri) ?? seemsAnAgentFile(document));
    void vscode.commands.executeCommand("setContext", "cuelight.inAgentFile", Boolean(inAgent));
    void vscode.commands.executeCommand("setContext", "cuelight.hasAgent", this.all.length > 0);
  }
}
