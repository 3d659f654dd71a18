// Where the two pages are shown: the chat beside the editor, and the Debug panel below it.
import * as vscode from "vscode";
import type { Status } from "../../messages";
import { type HostCalls, Page } from "./page";
import type { Session } from "./session";

export class Views {
  readonly chat: Page;
  readonly debug: Page;
  private chatPanel: vscode.WebviewPanel | undefined;
  private debugView: vscode.WebviewView | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly session: Session,
    private readonly calls: HostCalls,
  ) {
    const assets = vscode.Uri.joinPath(context.extensionUri, "out", "webview");
    this.chat = new Page("chat", assets, session.status);
    this.debug = new Page("debug", assets, session.status);
    session.onDidChange((status) => this.show(status));
    session.onDidProduce(({ entry }) => {
      this.chat.add(entry);
      if (entry.kind === "note" || (entry.kind === "turn" && entry.showCard)) this.debug.add(entry);
    });
    const resolveWebviewView = (view: vscode.WebviewView) => {
      this.debugView = view;
      view.onDidDispose(() => (this.debugView = undefined));
      this.debug.attach(view, calls);
    };
    context.subscriptions.push(
      vscode.window.registerWebviewViewProvider(
        "cuelight.debug",
        { resolveWebviewView },
        { webviewOptions: { retainContextWhenHidden: true } },
      ),
    );
  }

  /**
   * Shows one after the other. In a browser the two share a service worker, and a webview that loads while
   * the other installs it can stay blank.
   */
  async showBoth(): Promise<void> {
    if (this.chatPanel) await this.showDebugPanel();
    else {
      const listener = this.chat.onDidLoad(() => {
        listener.dispose();
        void this.lockChatGroup().then(() => this.showDebugPanel());
      });
    }
    this.showChat();
  }

  showChat(): void {
    if (this.chatPanel) return this.chatPanel.reveal();
    const panel = vscode.window.createWebviewPanel("cuelight.chat", "Preview", vscode.ViewColumn.Beside, {
      retainContextWhenHidden: true,
      enableFindWidget: true,
    });
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, "media", "icon.png");
    panel.onDidDispose(() => {
      this.chatPanel = undefined;
      this.session.stop();
    });
    this.chatPanel = panel;
    this.chat.attach(panel, this.calls);
    this.show(this.session.status);
  }

  async showDebugPanel(): Promise<void> {
    if (this.debugView) return this.debugView.show(true);
    await vscode.commands.executeCommand("setContext", "cuelight.debugPanelWanted", true);
    await vscode.commands.executeCommand("cuelight.debug.focus", { preserveFocus: true });
  }

  /** So that a file opened from the Explorer goes beside the chat, and not over it. */
  private async lockChatGroup(): Promise<void> {
    const { all, activeTabGroup } = vscode.window.tabGroups;
    if (this.chatPanel?.active && all.length > 1 && activeTabGroup.tabs.length === 1) {
      await vscode.commands.executeCommand("workbench.action.lockEditorGroup");
    }
  }

  private show(status: Status): void {
    this.chat.setStatus(status);
    this.debug.setStatus(status);
    void vscode.commands.executeCommand("setContext", "cuelight.previewing", status.connection !== "stopped");
    if (!this.chatPanel) return;
    if (status.state?.agent_name) this.chatPanel.title = `Preview: ${status.state.agent_name}`;
    // A prompt from the Debug Console would otherwise wait on a question that nobody can see.
    if (status.confirmation && !this.chatPanel.visible) this.chatPanel.reveal();
  }
}
