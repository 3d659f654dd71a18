import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[text](command:...)` into a link, and a message may quote a project's own text. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
}

/** Registers `cuelight.NAME` for each entry. A command that fails shows its message. */
export function registerCommands(
  context: vscode.ExtensionContext,
  commands: Record<string, (...args: never[]) => unknown>,
): void {
  for (const [name, run] of Object.entries(commands)) {
    const guarded = async (...args: never[]) => {
      try {
        await run(...args);
      } catch (error) {
        showError(error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`cuelight.${name}`, guarded));
  }
}
