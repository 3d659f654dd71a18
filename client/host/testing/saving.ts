// Turns thumbs up and down, and the starters, into tests.
import * as vscode from "vscode";
import type { CorrectionOption, SavedTests, Turn } from "../../protocol";
import { showError, withoutLinks } from "../commands";
import { openFile } from "../preview/documents";
import type { Server } from "../server";
import { reasonerSettings } from "../settings";
import type { Fixes } from "./fixes";

const OPEN = "Open";
const FIX = "What Would Fix This?";

export async function askWhatShouldHappen(
  server: Server,
  root: string,
  prompt: string,
  turn: Turn | null,
): Promise<CorrectionOption | undefined> {
  const { options } = await server.request("cuelight/tests/corrections", { uri: root, prompt, turn });
  const chosen = await vscode.window.showQuickPick(
    options.map((option) => ({ label: option.label, detail: option.description, option })),
    { title: "What should have happened?", placeHolder: prompt, matchOnDetail: true, ignoreFocusOut: true },
  );
  if (!chosen || chosen.option.arguments === null) return chosen?.option;
  const typed = await vscode.window.showInputBox({
    title: chosen.label,
    prompt: "The arguments to expect, as JSON. Those that you leave out are not compared.",
    value: chosen.option.arguments,
    ignoreFocusOut: true,
    validateInput: async (text) =>
      (await server.request("cuelight/tests/checkArguments", { text })).problem || undefined,
  });
  return typed === undefined ? undefined : { ...chosen.option, arguments: typed };
}

export async function saveTest(
  server: Server,
  fixes: Fixes,
  root: string,
  turns: Turn[],
  correction: CorrectionOption | null,
): Promise<void> {
  const unsaved = vscode.workspace.textDocuments.filter((d) => d.isDirty).map((d) => d.uri.toString());
  const saved = await server.request("cuelight/tests/save", { uri: root, turns, unsaved, correction });
  // A notification may stay unanswered for ever, so nothing waits for it.
  followUp(saved, () => fixes.suggest(root, { test_id: saved.failing_id }, reasonerSettings())).catch(
    showError,
  );
}

export async function draftTests(server: Server, root: string): Promise<void> {
  const { message, place } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Drafting routing tests" },
    () => server.request("cuelight/tests/draft", { uri: root }),
  );
  await openFile(place.file, place.line);
  void vscode.window.showInformationMessage(withoutLinks(message));
}

async function followUp({ message, place, failing_id }: SavedTests, fix: () => Promise<void>): Promise<void> {
  const buttons = failing_id === null ? [OPEN] : [FIX, OPEN];
  const answer = await vscode.window.showInformationMessage(withoutLinks(message), ...buttons);
  if (answer === OPEN) await openFile(place.file, place.line);
  if (answer === FIX) await fix();
}
