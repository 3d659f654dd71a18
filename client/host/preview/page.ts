// A webview's page. The webview may not exist yet or may be reloaded, so its content is kept here.
import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { type Entry, FEED_LIMIT, type Host, type Status, type ToHost, type ToWebview } from "../../messages";
import { messageOf, showError } from "../commands";
import { pageHtml } from "./pageHtml";

export type HostCalls = {
  [Name in keyof Host]: (
    ...args: Parameters<Host[Name]>
  ) => ReturnType<Host[Name]> extends void ? unknown : Promise<ReturnType<Host[Name]>>;
};

export class Page {
  entries: Entry[] = [];
  private webview: vscode.Webview | undefined;
  private ready = false;
  private readonly loaded = new vscode.EventEmitter<void>();
  readonly onDidLoad = this.loaded.event;

  constructor(
    private readonly view: "chat" | "debug",
    private readonly assets: vscode.Uri,
    private status: Status,
  ) {}

  attach(container: vscode.WebviewPanel | vscode.WebviewView, calls: HostCalls): void {
    const { webview } = container;
    this.webview = webview;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.assets] };
    webview.onDidReceiveMessage((message: ToHost) => void this.receive(message, calls));
    container.onDidDispose(() => {
      if (this.webview === webview) this.webview = undefined;
    });
    this.load();
  }

  add(entry: Entry): void {
    if (this.entries.push(entry) > FEED_LIMIT) this.entries.shift();
    this.post({ type: "entry", entry });
  }

  clear(): void {
    this.entries = [];
    this.post({ type: "feed", entries: [] });
  }

  setStatus(status: Status): void {
    const hadImages = this.remoteImages;
    this.status = status;
    // A page's content security policy is fixed once it has loaded.
    if (this.remoteImages === hadImages) this.post({ type: "status", status });
    else this.load();
  }

  private get remoteImages(): boolean {
    return this.view === "chat" && (this.status.state?.options.live ?? false);
  }

  private load(): void {
    this.ready = false;
    if (!this.webview) return;
    this.webview.html = pageHtml({
      view: this.view,
      assets: this.webview.asWebviewUri(this.assets).toString(),
      assetSource: this.webview.cspSource,
      nonce: randomBytes(16).toString("hex"),
      remoteImages: this.remoteImages,
    });
  }

  private post(message: ToWebview): void {
    if (this.ready) void this.webview?.postMessage(message);
  }

  private async receive(message: ToHost, calls: HostCalls): Promise<void> {
    if (message.type === "ready") {
      this.ready = true;
      this.post({ type: "status", status: this.status });
      this.post({ type: "feed", entries: this.entries });
      this.loaded.fire();
      return;
    }
    const { name, args, ticket } = message;
    try {
      const result = await (calls[name] as (...args: unknown[]) => unknown)(...args);
      if (ticket !== undefined) this.post({ type: "answer", ticket, result });
    } catch (error) {
      if (ticket === undefined) showError(error);
      else this.post({ type: "answer", ticket, error: messageOf(error) });
    }
  }
}
