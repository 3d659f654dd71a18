// The connection to the language server. It outlives any one server process.
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  type ErrorHandler,
  type Executable,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type * as protocol from "../protocol";
import { serverSettings } from "./settings";

export interface ProjectInfo {
  /** The project's folder. Like each of `files`, it is a URI. */
  root: string;
  name: string;
  environment: string;
  environments: string[];
  files: string[];
}

interface Requests extends protocol.ClientRequests {
  "cuelight/projects": { params: object; result: ProjectInfo[] };
  "cuelight/project": { params: { uri: string }; result: ProjectInfo | null };
  "cuelight/setEnvironment": { params: { uri: string; name: string }; result: unknown };
  "cuelight/instructions": { params: { uri: string }; result: { count: number; limit: number } | null };
  "cuelight/retryModel": { params: object; result: unknown };
}

interface Notifications extends protocol.ServerNotifications {
  "cuelight/status": { model: "starting" | "ready" | "failed" | "absent"; detail?: string | null };
  "cuelight/projectsChanged": unknown;
}

type Questions = protocol.ServerRequests;

const CRASH_LIMIT = 5;
const CRASH_WINDOW_MS = 3 * 60 * 1000;

/** Logs its errors without a notification for each. The set-up shows one message that helps. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  /** Each is applied to every client, the present one and those that replace it. */
  private readonly registrations: ((client: LanguageClient) => void)[] = [];
  private readonly started = new vscode.EventEmitter<void>();
  private readonly stopped = new vscode.EventEmitter<void>();
  private readonly gaveUp = new vscode.EventEmitter<void>();

  /** Fires for every process that becomes ready, the ones that follow a crash too. */
  readonly onDidStart = this.started.event;
  readonly onDidStop = this.stopped.event;
  /** Fires when the server has crashed too often to be started again. */
  readonly onDidGiveUp = this.gaveUp.event;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  get running(): boolean {
    return this.client?.isRunning() ?? false;
  }

  async start(executable: Executable): Promise<void> {
    await this.stop();
    const client: LanguageClient = new QuietClient("cuelight", "Cuelight", executable, {
      // An agent's files are found by reference, so they can have any name and language.
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      errorHandler: this.restartOnCrash(() => client.state !== State.Starting),
    });
    client.onDidChangeState(({ oldState, newState }) => {
      if (oldState === State.Running) this.stopped.fire();
      // The state changes before the handshake ends, and start() resolves after it.
      if (newState === State.Running) void client.start().then(() => this.started.fire());
    });
    for (const register of this.registrations) register(client);
    this.client = client;
    await client.start();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (!client?.needsStop()) return;
    // A client cannot stop while it starts. One whose server does not answer in time kills it, and rejects.
    await client
      .start()
      .then(() => client.dispose())
      .catch((error) => this.log.warn(String(error)));
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M]["result"]> {
    if (!this.client) throw new Error("The Cuelight server is not running.");
    // An undefined token would be sent as a second parameter.
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  onNotification<M extends keyof Notifications>(
    method: M,
    handler: (params: Notifications[M]) => void,
  ): void {
    this.register((client) => client.onNotification(method, handler));
  }

  onRequest<M extends keyof Questions>(
    method: M,
    handler: (
      params: Questions[M]["params"],
      token: vscode.CancellationToken,
    ) => Promise<Questions[M]["result"]>,
  ): void {
    this.register((client) => client.onRequest(method, handler));
  }

  async sendSettings(): Promise<void> {
    if (!this.running) return;
    await this.client?.sendNotification("workspace/didChangeConfiguration", { settings: serverSettings() });
  }

  private register(registration: (client: LanguageClient) => void): void {
    this.registrations.push(registration);
    if (this.client) registration(this.client);
  }

  /** Restarts quietly: the status item and the preview say what happened. */
  private restartOnCrash(wasReady: () => boolean): ErrorHandler {
    let crashes: number[] = [];
    return {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        // A first start that fails is reported by the rejection of start().
        if (!crashes.length && !wasReady()) return { action: CloseAction.DoNotRestart, handled: true };
        crashes = [...crashes.filter((time) => time > Date.now() - CRASH_WINDOW_MS), Date.now()];
        if (crashes.length < CRASH_LIMIT) return { action: CloseAction.Restart, handled: true };
        this.gaveUp.fire();
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    };
  }
}
