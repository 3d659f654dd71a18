// Carries one round trip between the server's tool-calling loop and a language model of VS Code.
import * as vscode from "vscode";
import type { LanguageModelParams, LanguageModelResult, ModelMessage } from "../protocol";
import { messageOf } from "./commands";

function chatMessage({
  role,
  text,
  tool_calls,
  tool_call_id,
}: ModelMessage): vscode.LanguageModelChatMessage {
  const parts = text ? [new vscode.LanguageModelTextPart(text)] : [];
  switch (role) {
    case "user":
      return vscode.LanguageModelChatMessage.User(text);
    case "tool":
      return vscode.LanguageModelChatMessage.User([
        new vscode.LanguageModelToolResultPart(tool_call_id, parts),
      ]);
    case "assistant":
      return vscode.LanguageModelChatMessage.Assistant([
        ...parts,
        ...tool_calls.map(
          (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, call.arguments ?? {}),
        ),
      ]);
  }
}

export async function complete(
  params: LanguageModelParams,
  token: vscode.CancellationToken,
): Promise<LanguageModelResult> {
  const result: LanguageModelResult = { text: "", tool_calls: [], error: "", error_code: "" };
  try {
    // Two vendors can offer a model under the same id, so the setting names both.
    const model = (await vscode.lm.selectChatModels()).find(
      ({ vendor, id }) => `${vendor}/${id}` === params.model,
    );
    if (!model) throw vscode.LanguageModelError.NotFound(`VS Code has no language model "${params.model}".`);
    const tools = params.tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      inputSchema: input_schema as object,
    }));
    const justification = "Cuelight has the model choose your agent's functions and write its replies.";
    const response = await model.sendRequest(
      params.messages.map(chatMessage),
      { tools, justification },
      token,
    );
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) result.text += part.value;
      if (part instanceof vscode.LanguageModelToolCallPart) {
        result.tool_calls.push({ id: part.callId, name: part.name, arguments: part.input });
      }
    }
    return result;
  } catch (error) {
    const error_code = error instanceof vscode.LanguageModelError ? error.code : "Unknown";
    return { ...result, error: messageOf(error) || "The language model gave no answer.", error_code };
  }
}
