// Runs the Python installer (installer/ in the source, out/setup in the .vsix) and relays what it says.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { candidatePythons, type Python } from "./pythons";
import { installerEnvironment, pathSetting } from "./settings";

/** The kinds in installer/report.py, and a server that was installed but does not run. */
export type FailureKind =
  "python" | "network" | "package" | "disk" | "long-path" | "model-folder" | "other" | "server";

export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export interface InstalledServer {
  python: string;
  private: boolean;
}

export interface ModelSize {
  needed: boolean;
  downloadMegabytes: number;
  diskMegabytes: number;
}

interface Event<Result> {
  log?: string;
  progress?: string;
  result?: Result;
  failure?: FailureKind;
  message?: string;
}

export interface Watcher {
  progress?: (text: string) => void;
  token?: vscode.CancellationToken;
}

export class Installer {
  /** Also the working folder of all that we start, so that no workspace file, such as .python-version, is read. */
  readonly storage: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.storage = storageFolder(context.globalStorageUri.fsPath);
  }

  /** Installs with the first Python that is fit for it. Quick when there is nothing to do. */
  async installServer(fresh: boolean, watcher: Watcher): Promise<InstalledServer> {
    await mkdir(this.storage, { recursive: true });
    const configured = pathSetting("python.path");
    const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [];
    const flags = [...(configured ? ["--reuse"] : []), ...(fresh ? ["--fresh"] : [])];
    let rejection: string | undefined;
    for (const python of candidatePythons(configured, folders)) {
      this.log.info(`Trying ${python.join(" ")}, ${configured ? "from cuelight.python.path" : "from PATH"}.`);
      try {
        return await this.run<InstalledServer>(python, ["server", ...flags], watcher);
      } catch (error) {
        if (!(error instanceof Failure && error.kind === "python")) throw error;
        this.log.info(error.message);
        rejection ??= `${python[0]} cannot be used. ${error.message}`;
      }
    }
    const absence = configured
      ? `cuelight.python.path must be a full path, and is "${configured}".`
      : "None was found.";
    throw new Failure("python", `It needs Python 3.11 or later. ${rejection ?? absence}`);
  }

  modelSize(server: InstalledServer): Promise<ModelSize> {
    return this.run([server.python], ["model-size"], {});
  }

  async installModel(server: InstalledServer, watcher: Watcher): Promise<void> {
    await this.run([server.python], ["model", `--torch-index=${pathSetting("model.torchIndex")}`], watcher);
  }

  private run<Result>([command, ...first]: Python, args: string[], watcher: Watcher): Promise<Result> {
    const script = this.context.asAbsolutePath("out/setup");
    const packages = `--package-folder=${pathSetting("python.packageFolder")}`;
    return new Promise((resolve, reject) => {
      const child = spawn(command, [...first, "-I", "-B", script, packages, ...args, this.storage], {
        cwd: this.storage,
        env: installerEnvironment(),
        windowsHide: true,
      });
      const cancellation = watcher.token?.onCancellationRequested(() => child.stdin.destroy());
      let last: Event<Result> | undefined;
      createInterface(child.stderr).on("line", (line) => this.log.warn(line));
      createInterface(child.stdout).on("line", (line) => {
        const event = parse<Result>(line);
        last = event ?? last;
        if (event?.progress) watcher.progress?.(event.progress);
        else if (!event || event.log) this.log.info(event?.log ?? line);
      });
      child.on("error", (error: NodeJS.ErrnoException) => {
        reject(
          new Failure("python", error.code === "ENOENT" ? "It does not exist." : "It is not a program."),
        );
      });
      child.on("close", () => {
        cancellation?.dispose();
        if (last?.result) resolve(last.result);
        else if (watcher.token?.isCancellationRequested) reject(new vscode.CancellationError());
        else if (last?.failure) reject(new Failure(last.failure, last.message ?? ""));
        else if (last) reject(new Failure("other", "The installation was interrupted."));
        else reject(new Failure("python", "It did not run as Python 3."));
      });
    });
  }
}

/**
 * PyTorch has paths of 171 characters, which inside global storage would pass Windows' limit of 260.
 * The Microsoft Store's Python also diverts what it writes under AppData. Each edition of the editor gets its own folder.
 */
function storageFolder(globalStorage: string): string {
  if (process.platform !== "win32") return globalStorage;
  const edition = createHash("sha256").update(globalStorage.toLowerCase()).digest("hex").slice(0, 6);
  return path.join(os.homedir(), ".cuelight", edition);
}

/** A shim, or Windows' stand-in for a missing Python, prints lines of its own. */
function parse<Result>(line: string): Event<Result> | undefined {
  try {
    return line.startsWith("{") ? (JSON.parse(line) as Event<Result>) : undefined;
  } catch {
    return undefined;
  }
}
