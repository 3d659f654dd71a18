// The ways into a preview: F5, the Preview button and a launch configuration.
import path from "node:path";
import * as vscode from "vscode";
import type { Projects } from "../projects";
import { PreviewAdapter } from "./debugAdapter";
import type { Session } from "./session";

const CONFIGURATION = { type: "cuelight", request: "launch", name: "Preview agent (Cuelight)" };

/** A launch.json belongs to the project, so it chooses the agent and its environment and nothing else. */
interface Launch extends vscode.DebugConfiguration {
  agent?: string;
  environment?: string;
}

/** Registers the debug type, and gives the function that starts a preview of a file's project. */
export function registerLaunch(
  context: vscode.ExtensionContext,
  projects: Projects,
  session: Session,
  open: (root: string) => Promise<void>,
): (uri?: vscode.Uri) => Promise<boolean> {
  const provider: vscode.DebugConfigurationProvider = {
    provideDebugConfigurations: () => [CONFIGURATION],
    // With no launch.json, the configuration arrives empty.
    resolveDebugConfiguration: (_folder, launch) => ({ ...CONFIGURATION, ...launch }),
    async resolveDebugConfigurationWithSubstitutedVariables(folder, launch: Launch) {
      const agent = launch.agent
        ? vscode.Uri.file(path.resolve(folder?.uri.fsPath ?? "", launch.agent))
        : undefined;
      const project = await projects.choose(agent);
      if (!project) return undefined;
      if (launch.environment) await projects.setEnvironment(project.root, launch.environment);
      // The Debug panel shares its place with the Debug Console, and should be the one in front.
      return { internalConsoleOptions: "neverOpen", ...launch, root: project.root };
    },
  };
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("cuelight", provider),
    vscode.debug.registerDebugConfigurationProvider(
      "cuelight",
      { provideDebugConfigurations: () => [CONFIGURATION] },
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    vscode.debug.registerDebugAdapterDescriptorFactory("cuelight", {
      createDebugAdapterDescriptor: ({ configuration }) =>
        new vscode.DebugAdapterInlineImplementation(
          new PreviewAdapter(session, () => open(configuration.root as string)),
        ),
    }),
  );

  return async (uri) => {
    const project = await projects.choose(uri);
    if (!project) return false;
    // VS Code debugs nothing in an untrusted workspace, but a mocked preview runs none of its code.
    if (!vscode.workspace.isTrusted) {
      await open(project.root);
      return true;
    }
    await endDebugSession();
    const root = vscode.Uri.parse(project.root);
    return vscode.debug.startDebugging(
      vscode.workspace.getWorkspaceFolder(root),
      { ...CONFIGURATION, agent: root.fsPath },
      { suppressDebugView: true, suppressSaveBeforeStart: true, suppressDebugStatusbar: true },
    );
  };

  /** VS Code asks before it starts a configuration that is already running. */
  async function endDebugSession(): Promise<void> {
    const running = vscode.debug.activeDebugSession;
    if (running?.type === "cuelight") await vscode.debug.stopDebugging(running);
  }
}
