// Keys and tokens, kept in VS Code's secret storage and handed to the server when it asks.
import * as vscode from "vscode";
import type { CredentialParams, CredentialResult } from "../protocol";
import { withoutLinks } from "./commands";

/** Secret storage cannot list its entries in the oldest VS Code that is supported. */
const NAMES_KEY = "credentialNames";

const storedNames = (context: vscode.ExtensionContext) => context.globalState.get<string[]>(NAMES_KEY, []);

export async function provideCredential(
  context: vscode.ExtensionContext,
  { key, prompt, replace }: CredentialParams,
  token: vscode.CancellationToken,
): Promise<CredentialResult> {
  const stored = (await context.secrets.get(key)) ?? null;
  if (!prompt || (stored !== null && !replace)) return { value: stored };
  const value = await vscode.window.showInputBox(
    {
      title: "Kept in VS Code's secret storage",
      prompt: withoutLinks(prompt),
      password: true,
      ignoreFocusOut: true,
    },
    token,
  );
  if (value === undefined) return { value: stored };
  // An empty answer is kept too: it means that this destination needs no key.
  await context.secrets.store(key, value.trim());
  await context.globalState.update(NAMES_KEY, [...new Set([...storedNames(context), key])]);
  return { value: value.trim() };
}

export async function forgetCredentials(context: vscode.ExtensionContext): Promise<void> {
  const names = storedNames(context);
  if (!names.length) return void vscode.window.showInformationMessage("Cuelight has no stored credentials.");
  const chosen =
    (await vscode.window.showQuickPick(names, { title: "Credentials to forget", canPickMany: true })) ?? [];
  for (const name of chosen) await context.secrets.delete(name);
  await context.globalState.update(
    NAMES_KEY,
    names.filter((name) => !chosen.includes(name)),
  );
}
