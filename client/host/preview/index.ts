// Connects the preview to its two views, the chat and the Debug panel, and to its commands.
import * as vscode from "vscode";
import { isRatable } from "../../messages";
import type { Offer, Turn } from "../../protocol";
import { registerCommands, showError, withoutLinks } from "../commands";
import type { Projects } from "../projects";
import type { Server } from "../server";
import { pickEnvironment } from "../statusBar";
import type { Testing } from "../testing";
import { openFile, openUrl, pickLogFile, readLog, saveDraft, showUnsaved } from "./documents";
import { registerLaunch } from "./launch";
import type { HostCalls } from "./page";
import { pickCalls, pickReasoner } from "./pickers";
import { Session } from "./session";
import { Views } from "./views";

export function createPreview(
  context: vscode.ExtensionContext,
  server: Server,
  projects: Projects,
  testing: Testing,
): void {
  const session = new Session(server);
  /** The project that was previewed last. */
  const root = () => session.status.state?.root;
  const rootUri = () => (root() ? vscode.Uri.parse(root()!) : undefined);

  const calls: HostCalls = {
    start: () => (session.active ? session.retry() : start(rootUri())),
    send: (prompt) => session.send(prompt),
    cancel: () => session.cancel(),
    confirm: (answer) => session.confirm(answer),
    newConversation,
    rerun: (...args) => session.rerun(...args),
    cardAction: (...args) => session.cardAction(...args),
    pick: (option) =>
      ({
        environment: () => pickEnvironment(projects, rootUri()),
        calls: () => pickCalls(session),
        reasoner: pickReasoner,
      })[option](),
    accept,
    rate,
    why: ({ metadata: { request_id }, prompt }, action, name) =>
      server.request("cuelight/preview/why", {
        preview_id: session.previewId,
        request_id,
        prompt,
        action,
        function: name,
      }),
    suggestFix: (...args) => testing.suggestFix(root()!, ...args),
    openLog: () => openLog(),
    openPlace: ({ file, line, column }) => openFile(file, line, column),
    openFile,
    openUrl,
    copy: (text) => vscode.env.clipboard.writeText(text),
    showRaw: (turn) => showUnsaved(JSON.stringify(turn, null, 2), "json"),
    saveLog: async (turn, kind, index) =>
      saveDraft(
        await server.request("cuelight/preview/diagnosticLog", { turn, kind, index }),
        rootUri() ?? vscode.workspace.workspaceFolders?.[0]?.uri,
      ),
  };
  const views = new Views(context, session, calls);

  const start = registerLaunch(context, projects, session, async (project) => {
    views.chat.clear();
    // The buttons on another agent's cards would act on this one.
    if (root() && root() !== project) views.debug.clear();
    await Promise.all([session.start(project), views.showBoth()]);
  });

  async function newConversation(): Promise<void> {
    await session.newConversation();
    views.chat.clear();
  }

  async function accept({ kind, target }: Offer): Promise<unknown> {
    if (kind === "retry") return calls.start();
    if (kind === "connect_mcp") return session.connectMcp(target);
    const params = { preview_id: session.previewId, target };
    if (kind === "credential") return server.request("cuelight/preview/setCredential", params);
    const { message, place } = await server.request("cuelight/preview/setUpStandIn", params);
    void vscode.window.showInformationMessage(withoutLinks(message));
    return calls.openPlace(place);
  }

  async function rate(turn: Turn, verdict: "up" | "down"): Promise<void> {
    const conversation = views.chat.entries
      .flatMap((entry) => (isRatable(entry) ? [entry.turn] : []))
      .filter(({ metadata }) => metadata.conversation_id === turn.metadata.conversation_id);
    const position = conversation.findIndex(
      ({ metadata }) => metadata.request_id === turn.metadata.request_id,
    );
    const turns = conversation.slice(0, position + 1);
    if (verdict === "up") return testing.saveTurn(root()!, turns);
    const report = await server.request("cuelight/preview/feedbackReport", { turn, comment: "" });
    await showUnsaved(report.text, "markdown");
    await testing.correctTurn(root()!, turns);
  }

  async function openLog(given?: vscode.Uri | "clipboard"): Promise<void> {
    const source = given ?? (await pickLogFile());
    if (!source || !(await projects.ready())) return;
    const project = root() ?? (projects.all.length === 1 ? projects.all[0]?.root : undefined);
    for (const { turn } of await readLog(server, source, project)) {
      views.debug.add({ kind: "turn", turn, showCard: true, typed: false });
    }
    await views.showDebugPanel();
  }

  async function tryPrompt(uri: string, prompt: string): Promise<void> {
    const project = await projects.choose(vscode.Uri.parse(uri));
    if (!project) return;
    if (session.active && root() === project.root) views.showChat();
    else if (!(await start(vscode.Uri.parse(project.root)))) return;
    await session.send(prompt);
  }

  registerCommands(context, {
    // From the chat, whose title bar passes the URI of no file, the same agent is meant.
    startPreview: (uri?: vscode.Uri) =>
      start(uri?.scheme === "file" ? uri : (vscode.window.activeTextEditor?.document.uri ?? rootUri())),
    stopPreview: () => session.stop(),
    tryPrompt,
    newConversation,
    selectCalls: () => pickCalls(session),
    selectReasoner: pickReasoner,
    clearCards: () => views.debug.clear(),
    openLog: (uri?: unknown) => openLog(uri instanceof vscode.Uri ? uri : undefined),
    pasteLog: () => openLog("clipboard"),
  });
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("cuelight")) session.configure().catch(showError);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => session.configure().catch(showError)),
  );
}
