import * as vscode from "vscode";
import type { Watcher } from "./installer";
import { plain } from "./remedies";

/** Runs `work` with a progress notification that can cancel it, shown only once it has progress to report. */
export async function withProgress<T>(title: string, work: (watcher: Watcher) => Promise<T>): Promise<T> {
  const cancellation = new vscode.CancellationTokenSource();
  let notification: vscode.Progress<{ message: string }> | undefined;
  const progress = (text: string) => {
    if (!notification) {
      const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
      void vscode.window.withProgress(options, (shown, token) => {
        notification = shown;
        token.onCancellationRequested(() => cancellation.cancel());
        return Promise.allSettled([finished]);
      });
    }
    notification?.report({ message: plain(text) });
  };
  const finished = work({ progress, token: cancellation.token });
  try {
    return await finished;
  } finally {
    cancellation.dispose();
  }
}
