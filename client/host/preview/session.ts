// The window's one preview: it passes prompts to the server, and carries on when the server is restarted.
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { Entry, Status } from "../../messages";
import type { Confirmation, ConfirmResult, PreviewOptions, PreviewState } from "../../protocol";
import { messageOf } from "../commands";
import type { Server } from "../server";
import { previewOptions } from "../settings";

/** What the chat's picker overrides. It lasts for one preview, so that live calls are never on by surprise. */
export type Overrides = Partial<Pick<PreviewOptions, "live" | "server" | "throttle">>;

/** An entry, with its text for the Debug Console. */
export interface Outcome {
  entry: Entry;
  text: string;
}

export class Session {
  status: Status = { connection: "stopped", text: "", state: null, pending: null, confirmation: null };
  /** What was asked for, while a preview is wanted. */
  private target: { uri: string; overrides: Overrides } | undefined;
  /** The server's name for the preview, while it has one. */
  private id: string | undefined;
  private turns: Promise<unknown> = Promise.resolve();
  /** Whether the turn in flight answers a prompt. */
  private typed = false;
  private answer: ((answer: ConfirmResult["answer"]) => void) | undefined;

  private readonly changed = new vscode.EventEmitter<Status>();
  private readonly produced = new vscode.EventEmitter<Outcome>();
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidProduce = this.produced.event;
  readonly onDidStop = this.stopped.event;

  constructor(private readonly server: Server) {
    server.onNotification("cuelight/preview/state", (state) => this.adopt(state));
    server.onNotification("cuelight/preview/turn", ({ preview_id, turn, show_card, text }) => {
      if (preview_id !== this.id) return;
      this.update({ pending: null });
      this.produced.fire({ entry: { kind: "turn", turn, showCard: show_card, typed: this.typed }, text });
    });
    server.onRequest("cuelight/preview/confirm", async ({ preview_id, confirmation }, token) => ({
      answer: preview_id === this.id ? await this.askToConfirm(confirmation, token) : "cancel",
    }));
    server.onDidStop(() => this.lose("connecting", "The server stopped. Waiting for it to come back…"));
    server.onDidGiveUp(() => this.lose("failed", "Not connected: the server keeps stopping."));
    server.onDidStart(() => void this.reconnect());
  }

  get active(): boolean {
    return this.target !== undefined;
  }

  /** The running preview's id. */
  get previewId(): string {
    if (!this.id) throw new Error("The preview is not running. Press F5 in one of the agent's files.");
    return this.id;
  }

  async start(uri: string): Promise<void> {
    this.stop();
    this.target = { uri, overrides: {} };
    this.update({ state: null });
    await this.connect();
  }

  stop(): void {
    if (!this.target) return;
    this.release(this.id);
    this.lose("stopped", "The preview has stopped.");
    this.target = undefined;
    this.stopped.fire();
  }

  async retry(): Promise<void> {
    if (this.id) this.adopt(await this.server.request("cuelight/preview/retry", { preview_id: this.id }));
    else await this.connect();
  }

  send(prompt: string): Promise<void> {
    return this.run(prompt, true, (preview_id) =>
      this.server.request("cuelight/preview/prompt", { preview_id, prompt }),
    );
  }

  rerun(action: string, name: string, argumentsText: string): Promise<void> {
    return this.run(`Run ${name} again with edited arguments`, false, (preview_id) =>
      this.server.request("cuelight/preview/rerun", {
        preview_id,
        action,
        function: name,
        arguments: argumentsText,
      }),
    );
  }

  cardAction(action: string, verb: string, data: unknown): Promise<void> {
    return this.run(`Action.Execute: ${verb}`, false, (preview_id) =>
      this.server.request("cuelight/preview/cardAction", { preview_id, action, verb, data }),
    );
  }

  confirm(answer: ConfirmResult["answer"]): void {
    this.answer?.(answer);
  }

  async cancel(): Promise<void> {
    await this.server.request("cuelight/preview/cancel", { preview_id: this.previewId });
  }

  async newConversation(): Promise<void> {
    if (this.status.pending !== null) await this.cancel();
    await this.turns;
    this.adopt(await this.server.request("cuelight/preview/newConversation", { preview_id: this.previewId }));
  }

  async connectMcp(target: string): Promise<void> {
    this.adopt(
      await this.server.request("cuelight/preview/connectMcp", { preview_id: this.previewId, target }),
    );
  }

  /** Sends the settings as they are now, with these overrides and the earlier ones. */
  async configure(overrides: Overrides = {}): Promise<void> {
    if (!this.target || !this.id) return;
    const options = { ...previewOptions(), ...this.target.overrides, ...overrides };
    this.adopt(await this.server.request("cuelight/preview/setOptions", { preview_id: this.id, options }));
    if (this.target) Object.assign(this.target.overrides, overrides);
  }

  private async connect(): Promise<void> {
    const target = this.target;
    if (!target) return;
    this.update({ connection: "connecting", text: "Connecting…" });
    try {
      const options = { ...previewOptions(), ...target.overrides };
      const state = await this.server.request("cuelight/preview/start", { uri: target.uri, options });
      if (this.target !== target || this.id) return this.release(state.preview_id);
      this.id = state.preview_id;
      this.adopt(state);
    } catch (error) {
      if (this.target === target)
        this.update({ connection: "failed", text: `Not connected: ${messageOf(error)}` });
    }
  }

  private async reconnect(): Promise<void> {
    if (!this.target || this.id) return;
    await this.connect();
    const message = "The server was restarted, so a new conversation begins here.";
    if (this.id) this.produced.fire({ entry: { kind: "note", message }, text: message });
  }

  private release(preview_id: string | undefined): void {
    // If this fails the server is gone, and its preview with it.
    if (preview_id) this.server.request("cuelight/preview/stop", { preview_id }).catch(() => undefined);
  }

  private lose(connection: Status["connection"], text: string): void {
    if (!this.target) return;
    this.id = undefined;
    this.confirm("cancel");
    this.update({ connection, text, pending: null });
  }

  private adopt(state: PreviewState): void {
    if (state.preview_id !== this.id) return;
    this.update({ connection: state.connected ? "connected" : "failed", text: state.status, state });
  }

  /** Turns run one at a time, whether they come from the chat or the Debug Console. */
  private run(
    prompt: string,
    typed: boolean,
    request: (previewId: string) => Promise<unknown>,
  ): Promise<void> {
    const target = this.target;
    const turn = this.turns.then(async () => {
      if (this.target !== target) return;
      const id = this.id;
      this.typed = typed;
      this.update({ pending: prompt });
      try {
        await request(this.previewId);
      } catch (error) {
        if (this.target !== target) return;
        const message = this.id === id ? failureText(error) : "The server stopped during this turn.";
        this.produced.fire({ entry: { kind: "failure", prompt, message, typed }, text: message });
      } finally {
        this.update({ pending: null });
      }
    });
    this.turns = turn;
    return turn;
  }

  private async askToConfirm(confirmation: Confirmation, token: vscode.CancellationToken) {
    const answer = await new Promise<ConfirmResult["answer"]>((resolve) => {
      this.answer = resolve;
      token.onCancellationRequested(() => resolve("cancel"));
      this.update({ confirmation });
    });
    if (this.status.confirmation === confirmation) this.update({ confirmation: null });
    return answer;
  }

  private update(change: Partial<Status>): void {
    this.status = { ...this.status, ...change };
    this.changed.fire(this.status);
  }
}

function failureText(error: unknown): string {
  const cancelled = error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
  return cancelled ? "Stopped before it was answered." : messageOf(error);
}
