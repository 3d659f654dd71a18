// What the extension and its two webviews, the chat and the Debug panel, say to each other.
import type { Confirmation, ConfirmResult, Offer, Place, PreviewState, Turn, Why } from "./protocol";

/** An item of a webview's feed. */
export type Entry =
  /** `typed` is false for a rerun or a card's button, whose prompt is only a label and cannot be sent again. */
  | { kind: "turn"; turn: Turn; showCard: boolean; typed: boolean }
  /** A prompt that got no turn. */
  | { kind: "failure"; prompt: string; message: string; typed: boolean }
  | { kind: "note"; message: string };

export interface Status {
  connection: "stopped" | "connecting" | "connected" | "failed";
  text: string;
  /** The last that was heard of the agent. It stays when the preview stops. */
  state: PreviewState | null;
  /** The prompt that is being answered. */
  pending: string | null;
  confirmation: Confirmation | null;
}

/** What a webview can have the extension do. */
export interface Host {
  start(): void;
  send(prompt: string): void;
  cancel(): void;
  confirm(answer: ConfirmResult["answer"]): void;
  newConversation(): void;
  rerun(action: string, name: string, argumentsText: string): void;
  cardAction(action: string, verb: string, data: unknown): void;
  pick(option: "environment" | "calls" | "reasoner"): void;
  accept(offer: Offer): void;
  rate(turn: Turn, verdict: "up" | "down"): void;
  why(turn: Turn, action: string, name: string): Why;
  suggestFix(prompt: string, action: string, name: string): void;
  openLog(): void;
  openPlace(place: Place): void;
  openFile(file: string, line: number | null): void;
  openUrl(url: string): void;
  copy(text: string): void;
  showRaw(turn: Turn): void;
  saveLog(turn: Turn, kind: "execution" | "capability", index: number): void;
}

export type ToHost =
  | { type: "ready" }
  /** With a ticket, the webview waits for an answer and shows any failure itself. */
  | { type: "call"; name: keyof Host; args: unknown[]; ticket?: number };

export type ToWebview =
  | { type: "feed"; entries: Entry[] }
  | { type: "entry"; entry: Entry }
  | { type: "status"; status: Status }
  | { type: "answer"; ticket: number; result?: unknown; error?: string };

/** A feed drops its oldest entries past this many. */
export const FEED_LIMIT = 1000;

/** Whether an entry is a prompt to the agent and its answer, which a routing test can repeat. */
export function isRatable(entry: Entry): entry is Entry & { kind: "turn" } {
  return entry.kind === "turn" && entry.typed && !/^\s*-developer\b/i.test(entry.turn.prompt);
}
