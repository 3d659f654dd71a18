// Translates between VS Code's debugger and the preview: launch starts it, and the Debug Console takes prompts.
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type { Confirmation } from "../../protocol";
import { messageOf } from "../commands";
import type { Outcome, Session } from "./session";

export class PreviewAdapter implements vscode.DebugAdapter {
  private readonly sent = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  readonly onDidSendMessage = this.sent.event;
  private sequence = 0;
  private ended = false;
  private question: Confirmation | null = null;
  private listeners: vscode.Disposable[] = [];
  /** Prompts typed in the console, which has shown them already. */
  private readonly typed = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly launch: () => Promise<void>,
  ) {}

  handleMessage(message: vscode.DebugProtocolMessage): void {
    const request = message as DebugProtocol.Request;
    const response = { type: "response", request_seq: request.seq, command: request.command };
    this.answer(request).then(
      (body) => this.send({ ...response, success: true, body }),
      (error) => this.send({ ...response, success: false, message: messageOf(error) }),
    );
  }

  dispose(): void {
    this.ended = true;
    for (const listener of this.listeners.splice(0)) listener.dispose();
  }

  private async answer(request: DebugProtocol.Request): Promise<object | undefined> {
    switch (request.command) {
      case "launch":
        await this.launch();
        // Stop was pressed while it was starting.
        if (this.ended) return void this.session.stop();
        this.listeners = [
          this.session.onDidProduce((outcome) => this.print(outcome)),
          this.session.onDidChange(({ confirmation }) => this.pointToChat(confirmation)),
          this.session.onDidStop(() => this.end()),
        ];
        this.output("stdout", `${this.session.status.text} Type a prompt here or in the chat.`);
        if (!this.session.active) this.end();
        return undefined;
      case "evaluate": {
        const { expression, context } = (request as DebugProtocol.EvaluateRequest).arguments;
        // Watches and hovers are evaluated unasked, and must not become prompts.
        if (context !== "repl") throw new Error("not available");
        this.typed.add(expression);
        await this.session.send(expression);
        this.typed.delete(expression);
        return { result: "", variablesReference: 0 };
      }
      case "restart":
        await vscode.commands.executeCommand("cuelight.newConversation");
        return undefined;
      case "disconnect":
        // Once this adapter has ended, the running preview is a later one.
        if (this.listeners.length) this.session.stop();
        return undefined;
      case "initialize":
        return { supportsRestartRequest: true } satisfies DebugProtocol.Capabilities;
      case "threads":
        return { threads: [] };
      default:
        return undefined;
    }
  }

  private pointToChat(confirmation: Confirmation | null): void {
    if (confirmation && confirmation !== this.question && this.typed.size > 0) {
      this.output("console", `${confirmation.title} Answer in the chat.`);
    }
    this.question = confirmation;
  }

  private print({ entry, text }: Outcome): void {
    const prompt =
      entry.kind === "turn" ? entry.turn.prompt : entry.kind === "failure" ? entry.prompt : undefined;
    if (prompt !== undefined && !this.typed.has(prompt)) this.output("console", `> ${prompt}`);
    this.output(entry.kind === "failure" ? "stderr" : "stdout", text);
  }

  private output(category: string, text: string): void {
    this.send({ type: "event", event: "output", body: { category, output: `${text}\n` } });
  }

  private end(): void {
    this.dispose();
    this.send({ type: "event", event: "terminated" });
  }

  private send(message: object): void {
    this.sent.fire({ ...message, seq: ++this.sequence });
  }
}
