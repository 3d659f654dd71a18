// "What would fix this?": shows each edit that the server found as a diff, and applies it on request.
import * as path from "node:path";
import * as vscode from "vscode";
import type { FixParams, OfferedFix } from "../../protocol";
import { showError, withoutLinks } from "../commands";
import type { Server } from "../server";
import { reasonerSettings } from "../settings";
import { BUILT_IN } from "./explorer";

const SCHEME = "cuelight-fix";
const APPLY = "Apply";
const OTHERS = "Other Edits";

type Goal = Partial<Pick<FixParams, "test_id" | "prompt" | "functions">>;
export type Fixes = ReturnType<typeof createFixes>;

export function createFixes(context: vscode.ExtensionContext, server: Server) {
  let shown: OfferedFix | undefined;
  let searching: vscode.Progress<{ message: string }> | undefined;
  let serial = 0;

  server.onNotification("cuelight/tests/fixProgress", (news) => searching?.report(news));
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ authority }) => shown?.[authority === "after" ? "after" : "before"],
    }),
  );

  async function closeDiff(): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME,
      ),
    );
  }

  async function apply(fix = shown): Promise<void> {
    if (!fix) return;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(fix.file));
    const lines = (text: string) => text.replace(/\r\n?/g, "\n");
    if (lines(document.getText()) !== lines(fix.before)) {
      throw new Error(
        `${path.basename(fix.file)} has changed since this edit was tried. Ask for a fix again.`,
      );
    }
    const [edit, range] = [new vscode.WorkspaceEdit(), new vscode.Range(...fix.range)];
    edit.replace(document.uri, range, fix.text);
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The editor did not accept the edit.");
    const selection = new vscode.Range(range.start, range.start);
    await vscode.window.showTextDocument(document, { selection, viewColumn: vscode.ViewColumn.One });
    await closeDiff();
  }

  async function offer(fix: OfferedFix, all: OfferedFix[]): Promise<void> {
    await closeDiff();
    shown = fix;
    serial += 1; // VS Code keeps the text of an address that it has seen.
    const [before, after] = ["before", "after"].map((authority) =>
      vscode.Uri.file(fix.file).with({ scheme: SCHEME, authority, query: String(serial) }),
    );
    await vscode.commands.executeCommand("vscode.diff", before, after, fix.title, {
      viewColumn: vscode.ViewColumn.One,
    });
    const message = withoutLinks(`${fix.title}: “${fix.description}” ${fix.detail}`);
    const answer = await vscode.window.showInformationMessage(message, APPLY, ...(all[1] ? [OTHERS] : []));
    if (answer === APPLY) await apply(fix);
    if (answer !== OTHERS) return;
    const items = all.map((each) => ({ label: each.title, detail: each.description, each }));
    const chosen = await vscode.window.showQuickPick(items, {
      title: "Edits that mend it and break nothing",
    });
    await offer(chosen?.each ?? fix, all);
  }

  /** `reasoner` is the one under which the goal fails. */
  async function suggest(root: string, goal: Goal, reasoner = BUILT_IN): Promise<void> {
    const params = { uri: root, test_id: null, prompt: "", functions: [], ...goal };
    const found = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Looking for a fix", cancellable: true },
      async (progress, token) => {
        searching = progress;
        try {
          const reasoners = { writer: reasonerSettings(), reasoner };
          return await server.request("cuelight/tests/fix", { ...params, ...reasoners }, token);
        } catch (error) {
          if (token.isCancellationRequested) return undefined;
          throw error;
        }
      },
    );
    if (found?.fixes[0]) offer(found.fixes[0], found.fixes).catch(showError);
    // Without a button, a notification shows only its first line.
    else if (found) void vscode.window.showInformationMessage(withoutLinks(found.message), "Close");
  }

  return { suggest, apply: () => apply() };
}
