// The second stage: one question, then the model and its libraries, while the server goes on working.
import * as vscode from "vscode";
import type { InstalledServer, Installer, ModelSize } from "./installer";
import { withProgress } from "./progress";
import { problemOf, showProblem } from "./remedies";
import { modelPolicy, saveSetting } from "./settings";
import type { Condition, Status } from "./status";

export class ModelSetup {
  /** What the server last said. Until the model is installed, this stage knows better. */
  private reported: Condition | undefined;
  private own: Condition | undefined;
  private asked = false;
  private wanted = false;
  private installing = false;

  constructor(
    private readonly installer: Installer,
    private readonly status: Status,
    private readonly reload: () => Promise<void>,
  ) {}

  serverReported(condition: Condition | undefined): void {
    this.reported = condition;
    this.show(condition?.state === "ready" && !this.installing ? undefined : this.own);
  }

  /** Installs what is missing if the user agrees. `requested` means that they ran the command. */
  async offer(server: InstalledServer, requested: boolean): Promise<void> {
    if (this.installing) return;
    try {
      const size = await this.installer.modelSize(server);
      if (this.installing) return;
      if (size.needed) {
        this.show({ state: "absent" });
        // Another offer may have been taken up while this one waited.
        if (!(await this.agreed(size, requested)) || this.installing) return;
        await this.install(server);
      }
      this.show(undefined);
      if (size.needed || requested) await this.reload();
      if (!size.needed && requested) {
        void vscode.window.showInformationMessage("Cuelight's model is already installed.");
      }
    } catch (error) {
      if (error instanceof vscode.CancellationError) {
        this.wanted = false;
        return this.show({ state: "absent" });
      }
      const problem = problemOf("model", error);
      this.show({ state: "failed", problem });
      if (requested || modelPolicy() !== "never") void showProblem(problem);
    }
  }

  /** Takes up a model that another window has installed meanwhile. */
  async lookAgain(server: InstalledServer): Promise<void> {
    if (!this.own || this.installing) return;
    const size = await this.installer.modelSize(server).catch(() => undefined);
    if (size?.needed !== false) return;
    this.show(undefined);
    await this.reload();
  }

  private async agreed(size: ModelSize, requested: boolean): Promise<boolean> {
    const policy = modelPolicy();
    if (policy === "never" && !requested) return false;
    if (policy === "always" || this.wanted) return true;
    if (this.asked && !requested) return false;
    this.asked = true;
    const answer = await vscode.window.showInformationMessage(
      `Install Cuelight's model, to match prompts by meaning and not by words alone? It downloads about ` +
        `${amount(size.downloadMegabytes)} and takes ${amount(size.diskMegabytes)} of disk.`,
      "Install",
      "Not Now",
      "Never",
    );
    if (answer === "Never") await saveSetting("model.install", "never");
    this.wanted ||= answer === "Install";
    return answer === "Install";
  }

  private async install(server: InstalledServer): Promise<void> {
    this.installing = true;
    this.show({ state: "starting", detail: "The model is being installed." });
    try {
      await withProgress("Installing Cuelight's model", (watcher) =>
        this.installer.installModel(server, watcher),
      );
    } finally {
      this.installing = false;
    }
  }

  private show(own: Condition | undefined): void {
    this.own = own;
    this.status.setModel(own ?? this.reported);
  }
}

function amount(megabytes: number): string {
  return megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}
