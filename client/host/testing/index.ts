// Routing tests in the editor. The server reads, runs, judges and saves them.
import type * as vscode from "vscode";
import type { Place, Turn } from "../../protocol";
import { registerCommands } from "../commands";
import { openFile } from "../preview/documents";
import type { Projects } from "../projects";
import type { Server } from "../server";
import { reasonerSettings } from "../settings";
import { createExplorer } from "./explorer";
import { createFixes } from "./fixes";
import { createRoutingMap } from "./routingMap";
import { askWhatShouldHappen, draftTests, saveTest } from "./saving";

export interface Testing {
  /** `turns` is the conversation, ending with the turn that was rated. */
  saveTurn(root: string, turns: Turn[]): Promise<void>;
  correctTurn(root: string, turns: Turn[]): Promise<void>;
  suggestFix(root: string, prompt: string, action: string, name: string): Promise<void>;
}

export function createTesting(context: vscode.ExtensionContext, server: Server, projects: Projects): Testing {
  const explorer = createExplorer(context, server, projects);
  const map = createRoutingMap(server);
  const fixes = createFixes(context, server);
  server.onNotification("cuelight/tests/changed", ({ uri }) => {
    explorer.changed(uri);
    map.changed(uri);
  });

  /** The chosen project's root, for a command that a CodeLens gives a URI and a menu gives something else. */
  const rootFor = async (uri: unknown) => (typeof uri === "string" ? uri : (await projects.choose())?.root);

  registerCommands(context, {
    reveal: ({ file, line, column }: Place) => openFile(file, line, column),
    showRoutingMap: async (uri: unknown) => {
      const root = await rootFor(uri);
      if (root) await map.show(root);
    },
    draftTests: async (uri: unknown) => {
      const root = await rootFor(uri);
      if (root) await draftTests(server, root);
    },
    fixTest: async (from: vscode.TestItem | { test: vscode.TestItem }) => {
      const test = explorer.identify("test" in from ? from.test : from);
      if (test) await fixes.suggest(test.root, { test_id: test.id }, test.reasoner);
    },
    fixFailure: (root: string, id: string) => fixes.suggest(root, { test_id: id }),
    fixPrompt: async (root: string, prompt: string) => {
      const option = await askWhatShouldHappen(server, root, prompt, null);
      if (option) await fixes.suggest(root, { prompt, functions: option.functions });
    },
    applyFix: fixes.apply,
  });

  return {
    saveTurn: (root, turns) => saveTest(server, fixes, root, turns, null),
    async correctTurn(root, turns) {
      const turn = turns.at(-1);
      const correction = turn && (await askWhatShouldHappen(server, root, turn.prompt, turn));
      if (correction) await saveTest(server, fixes, root, turns, correction);
    },
    suggestFix: (root, prompt, action, name) =>
      fixes.suggest(root, { prompt, functions: [`${action}/${name}`] }, reasonerSettings()),
  };
}
