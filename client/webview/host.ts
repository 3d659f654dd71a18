// The webview's end of the conversation with the extension.
import type { Entry, Host, Status, ToHost, ToWebview } from "../messages";

export const vscode = acquireVsCodeApi<{ draft: string }>();
const post = (message: ToHost) => vscode.postMessage(message);
const waiting = new Map<number, (answer: { result?: unknown; error?: string }) => void>();
let tickets = 0;

/** Has the extension do something. It shows any failure. */
export function tell<Name extends keyof Host>(name: Name, ...args: Parameters<Host[Name]>): void {
  post({ type: "call", name, args });
}

export function ask<Name extends keyof Host>(
  name: Name,
  ...args: Parameters<Host[Name]>
): Promise<ReturnType<Host[Name]>> {
  const ticket = ++tickets;
  post({ type: "call", name, args, ticket });
  return new Promise((resolve, reject) =>
    waiting.set(ticket, ({ result, error }) =>
      error === undefined ? resolve(result as ReturnType<Host[Name]>) : reject(new Error(error)),
    ),
  );
}

interface View {
  setStatus(status: Status): void;
  setFeed(entries: Entry[]): void;
  add(entry: Entry): void;
}

export function connect(view: View): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
    switch (data.type) {
      case "status":
        document.body.dataset.connection = data.status.connection;
        return view.setStatus(data.status);
      case "feed":
        return view.setFeed(data.entries);
      case "entry":
        return view.add(data.entry);
      case "answer":
        waiting.get(data.ticket)?.(data);
        waiting.delete(data.ticket);
    }
  });
  post({ type: "ready" });
}

/** Wraps a redraw so that it runs only when its input differs, since redrawing drops focus and selection. */
export function onChange<Value>(draw: (value: Value) => void): (value: Value) => void {
  let drawn: string | undefined;
  return (value) => {
    const json = JSON.stringify(value);
    if (json !== drawn) draw(value);
    drawn = json;
  };
}
