// The chat's pickers for mocked or live calls and for the reasoner.
import * as vscode from "vscode";
import { reasonerSettings, saveSettings } from "../settings";
import type { Session } from "./session";

interface Choice extends vscode.QuickPickItem {
  apply?: () => Promise<void>;
}

const separator = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });
const current = (is: boolean) => (is ? "current" : "");

async function offer(title: string, choices: Choice[]): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { title }))?.apply?.();
}

function askAddress(title: string, prompt: string, value: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title,
    prompt,
    value,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^https?:\/\//i.test(text) && URL.canParse(text)
        ? undefined
        : "Give an address that starts with http:// or https://.",
  });
}

export async function pickCalls(session: Session): Promise<void> {
  const { state } = session.status;
  if (!state || !session.active) throw new Error("Start the preview first.");
  const { live, server, throttle } = state.options;
  const liveChoices: Choice[] = [
    {
      label: "$(plug) Live",
      description: current(live && !server),
      detail: "Send each request to the server that the action names, and load the cards' images.",
      apply: () => session.configure({ live: true, server: "" }),
    },
    {
      label: "$(server) Live, to another server…",
      description: live && server ? `current: ${server}` : "",
      detail: "Send them to an address of yours instead, such as the API running on this machine.",
      async apply() {
        const prompt = "It replaces the scheme, host and port of each action's server.";
        const address = await askAddress("Server for live calls", prompt, server || "http://localhost:");
        if (address) await session.configure({ live: true, server: address });
      },
    },
  ];
  const blocked: Choice = {
    label: "$(shield) Manage workspace trust",
    detail: state.live_blocked,
    apply: async () => void (await vscode.commands.executeCommand("workbench.trust.manage")),
  };
  await offer("How functions are run in this preview", [
    {
      label: "$(beaker) Mocked",
      description: current(!live),
      detail: "Answer from each response's examples or schema. Nothing is sent.",
      apply: () => session.configure({ live: false, server: "" }),
    },
    ...(state.live_blocked ? [blocked] : liveChoices),
    separator(""),
    {
      label: throttle ? "$(watch) Stop simulating throttling" : "$(watch) Simulate throttling",
      detail: "When Copilot is at capacity, it asks the user to try later and shows no card.",
      apply: () => session.configure({ throttle: !throttle }),
    },
  ]);
}

async function chooseEndpoint(): Promise<void> {
  const title = "OpenAI-compatible endpoint";
  const saved = vscode.workspace.getConfiguration("cuelight.reasoner");
  const prompt = "Your prompts, the agent's instructions and its functions' results will be sent here.";
  const endpoint = await askAddress(title, prompt, saved.get("endpoint") || "http://localhost:11434/v1");
  if (!endpoint) return;
  const model = await vscode.window.showInputBox({
    title,
    prompt: "The model's name, or on Azure the deployment's.",
    value: saved.get("endpointModel"),
    ignoreFocusOut: true,
  });
  if (!model) return;
  await saveSettings({
    "reasoner.endpoint": endpoint,
    "reasoner.endpointModel": model,
    "reasoner.kind": "endpoint",
  });
}

export async function pickReasoner(): Promise<void> {
  const { kind, model, endpoint } = reasonerSettings();
  const models = await vscode.lm.selectChatModels();
  await offer("What chooses functions and writes the reply", [
    {
      label: "$(chip) Built-in",
      description: current(kind === "builtin"),
      detail: "Runs on this machine, and gives the same answer each time.",
      apply: () => saveSettings({ "reasoner.kind": "builtin" }),
    },
    separator("These are sent prompts, instructions and results"),
    ...models.map(({ id, name, vendor }) => ({
      label: `$(sparkle) ${name}`,
      description: [vendor, current(kind === "editor" && model === `${vendor}/${id}`)]
        .filter(Boolean)
        .join(", "),
      apply: () => saveSettings({ "reasoner.editorModel": `${vendor}/${id}`, "reasoner.kind": "editor" }),
    })),
    {
      label: "$(cloud) An OpenAI-compatible endpoint…",
      description: kind === "endpoint" ? `current: ${model} at ${endpoint}` : "",
      detail: "OpenAI, Azure OpenAI, Ollama or llama.cpp.",
      apply: chooseEndpoint,
    },
  ]);
}
