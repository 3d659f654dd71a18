// Opens what a card points to, and reads and writes logs.
import * as vscode from "vscode";
import type { Draft, TurnMessage } from "../../protocol";
import type { Server } from "../server";

/** The chat has a column of its own, which a file should not cover. */
function columnForFiles(): vscode.ViewColumn {
  const holdsChat = ({ activeTab }: vscode.TabGroup) =>
    activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith("cuelight.chat");
  return (
    vscode.window.tabGroups.all.find((group) => !holdsChat(group))?.viewColumn ?? vscode.ViewColumn.Beside
  );
}

/** Lines and columns count from 1. */
export async function openFile(file: string, line: number | null, column = 1): Promise<unknown> {
  // VS Code cannot show these. No other kind of file is ever handed to the system to open.
  if (/\.(pdf|docx|pptx|xlsx)$/i.test(file)) return vscode.env.openExternal(vscode.Uri.file(file));
  const position = line === null ? undefined : new vscode.Position(line - 1, column - 1);
  return vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), {
    viewColumn: columnForFiles(),
    selection: position && new vscode.Range(position, position),
  } satisfies vscode.TextDocumentShowOptions);
}

export async function openUrl(url: string): Promise<void> {
  if (!/^(https?:\/\/|mailto:)/i.test(url))
    throw new Error("Only web and e-mail addresses can be opened from a card.");
  await vscode.env.openExternal(vscode.Uri.parse(url));
}

export async function showUnsaved(content: string, language: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ content, language });
  await vscode.window.showTextDocument(document, columnForFiles());
}

export async function saveDraft({ filename, text }: Draft, folder: vscode.Uri | undefined): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: "Save the diagnostic log",
    defaultUri: folder && vscode.Uri.joinPath(folder, filename),
    filters: { Text: ["txt"] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, new TextEncoder().encode(text));
  await vscode.window.showTextDocument(target, { viewColumn: columnForFiles() });
}

/** The cards of a log that the Agents Toolkit wrote. `root` is the project that troubleshooting links to. */
export async function readLog(
  server: Server,
  source: vscode.Uri | "clipboard",
  root: string | undefined,
): Promise<TurnMessage[]> {
  const [name, text] =
    source === "clipboard"
      ? ["The clipboard", await vscode.env.clipboard.readText()]
      : [source.path.split("/").at(-1) ?? "", (await vscode.workspace.openTextDocument(source)).getText()];
  return (await server.request("cuelight/preview/openLog", { text, name, uri: root ?? null })).cards;
}

export async function pickLogFile(): Promise<vscode.Uri | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: "Open a Copilot debug log",
    filters: { "Copilot debug logs": ["txt", "json", "log"] },
  });
  return chosen?.[0];
}
