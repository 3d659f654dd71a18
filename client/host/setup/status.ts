// The status bar item, and the list of actions behind it.
import * as vscode from "vscode";
import { INSTALL_MODEL, REINSTALL, RESTART, SHOW_LOG, settings, type Problem } from "./remedies";

export interface Condition {
  state: "starting" | "ready" | "failed" | "absent";
  detail?: string | null;
  problem?: Problem;
}

const ICONS = { starting: "loading~spin", ready: "check", failed: "error", absent: "circle-slash" };

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "cuelight.status",
    vscode.StatusBarAlignment.Right,
  );
  private server: Condition = { state: "starting" };
  private model: Condition | undefined;

  constructor() {
    this.item.name = "Cuelight Status";
    this.item.command = "cuelight.showStatus";
  }

  setServer(server: Condition): void {
    this.server = server;
    this.draw();
  }

  setModel(model: Condition | undefined): void {
    this.model = model;
    this.draw();
  }

  async showActions(): Promise<void> {
    const problem = this.server.problem ?? this.model?.problem;
    const usual = [
      ...(this.server.state === "ready" && this.model?.state !== "ready" ? [INSTALL_MODEL] : []),
      RESTART,
      REINSTALL,
      SHOW_LOG,
      settings("Open Settings", "cuelight"),
    ];
    const remedies = [...new Set([...(problem?.remedies ?? []), ...usual])];
    const items = remedies.map((remedy) => ({ label: remedy.title, remedy }));
    const chosen = await vscode.window.showQuickPick(items, { title: this.summary() });
    await chosen?.remedy.run();
  }

  dispose(): void {
    this.item.dispose();
  }

  private summary(): string {
    const { server, model } = this;
    if (server.state !== "ready") return server.problem?.message ?? server.detail ?? "Cuelight is starting.";
    if (!model) return "Cuelight is ready.";
    if (model.state === "ready") return "Cuelight is ready, and matches prompts by meaning.";
    const usual = {
      starting: "The model is loading.",
      failed: "The model failed.",
      absent: "The model is not installed.",
    };
    const reason = model.problem?.message ?? (model.detail || usual[model.state]);
    return `Cuelight is ready, and matches prompts by their words alone. ${reason}`;
  }

  private draw(): void {
    const { state } = this.server;
    const model = state === "ready" ? this.model?.state : undefined;
    const note =
      model === "starting" ? " (model starting)" : model && model !== "ready" ? " (words only)" : "";
    this.item.text = `$(${model === "failed" ? "warning" : ICONS[state]}) Cuelight${note}`;
    this.item.tooltip = this.summary();
    this.item.accessibilityInformation = {
      label: `Cuelight: ${state}${model ? `; model ${model}` : ""}`,
      role: "button",
    };
    this.item.backgroundColor =
      state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.show();
    void vscode.commands.executeCommand("setContext", "cuelight.serverReady", state === "ready");
    void vscode.commands.executeCommand("setContext", "cuelight.modelReady", model === "ready");
  }
}
