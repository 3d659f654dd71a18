// A language model that asks for Sunday's opening hours and then quotes the result that it was given.
import * as vscode from "vscode";

const MODEL = {
  id: "parrot",
  name: "Scripted Parrot",
  family: "parrot",
  version: "1",
  maxInputTokens: 100_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
};

async function respond(_model, messages, { tools }, progress) {
  const parts = messages.at(-1).content;
  const result = parts.find((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (parts.some(({ value }) => value?.includes("quota")))
    throw vscode.LanguageModelError.Blocked("The quota is used up.");
  const { name } = tools.find((tool) => tool.name.includes("getOpeningHours"));
  progress.report(
    result
      ? new vscode.LanguageModelTextPart(`The parrot read ${result.content[0].value}`)
      : new vscode.LanguageModelToolCallPart("call-1", name, { day: "Sunday" }),
  );
}

export function activate() {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: respond,
    provideTokenCount: async () => 1,
  });
}
