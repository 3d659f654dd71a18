// The Test Explorer: an item for each project that has tests, and its tests below it.
import * as vscode from "vscode";
import type { ReasonerSettings, TestFailure, TestOutcome } from "../../protocol";
import { messageOf } from "../commands";
import type { Projects } from "../projects";
import type { ProjectInfo, Server } from "../server";
import { reasonerSettings } from "../settings";

interface KnownTest {
  root: string;
  id: string;
  /** What it was last run with. Undefined stands for the built-in reasoner. */
  reasoner?: ReasonerSettings;
}

export const BUILT_IN: ReasonerSettings = { kind: "builtin", model: "", endpoint: "" };

export function createExplorer(context: vscode.ExtensionContext, server: Server, projects: Projects) {
  const controller = vscode.tests.createTestController("cuelight", "Cuelight routing tests");
  const known = new WeakMap<vscode.TestItem, KnownTest>();
  const fixable = new Set<string>();
  const watching = new Set<vscode.TestRunRequest>();
  const reruns = new Map<string, vscode.CancellationTokenSource>();

  async function list({ root, name }: ProjectInfo): Promise<void> {
    const { file, tests, problem } = await server.request("cuelight/tests/list", { uri: root });
    if (!tests.length && !problem) return controller.items.delete(root);
    const uri = vscode.Uri.file(file);
    const suite = controller.items.get(root) ?? controller.createTestItem(root, name, uri);
    suite.label = name;
    suite.error = problem || undefined;
    suite.children.replace(
      tests.map((test, position) => {
        const key = JSON.stringify([root, test.id]);
        const item = suite.children.get(key) ?? controller.createTestItem(key, test.name, uri);
        item.label = test.name;
        item.description = test.note;
        item.sortText = String(position).padStart(9, "0");
        item.range = new vscode.Range(test.line - 1, 0, test.end_line - 1, 0);
        if (!known.has(item)) known.set(item, { root, id: test.id });
        return item;
      }),
    );
    controller.items.add(suite);
  }

  async function listAll(): Promise<void> {
    for (const [root] of controller.items) {
      if (!projects.all.some((project) => project.root === root)) controller.items.delete(root);
    }
    for (const project of projects.all) await list(project);
  }

  function report(run: vscode.TestRun, item: vscode.TestItem, outcome: TestOutcome | undefined): void {
    fixable[outcome?.fixable ? "add" : "delete"](item.id);
    if (!outcome || outcome.status === "skipped") return run.skipped(item);
    if (outcome.status === "passed") return run.passed(item, outcome.milliseconds);
    const messages = outcome.failures.map((failure) => testMessage(failure, outcome.fixable));
    run.failed(item, messages, outcome.milliseconds);
  }

  async function execute(
    request: vscode.TestRunRequest,
    suites: vscode.TestItem[],
    reasoner: ReasonerSettings,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const run = controller.createTestRun(request, undefined, !request.continuous);
    for (const suite of suites) {
      const items = requested(request, suite);
      if (!items.length || token.isCancellationRequested) continue;
      const tests = items.map((item) => Object.assign(known.get(item)!, { reasoner }));
      for (const item of items) run.started(item);
      try {
        const params = { uri: suite.id, ids: tests.map((test) => test.id), reasoner };
        const { outcomes, text } = await server.request("cuelight/tests/run", params, token);
        const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
        for (const item of items) report(run, item, byId.get(known.get(item)!.id));
        run.appendOutput(text.replaceAll("\n", "\r\n"));
      } catch (error) {
        if (token.isCancellationRequested) break;
        for (const item of items) run.errored(item, new vscode.TestMessage(messageOf(error)));
      }
    }
    void vscode.commands.executeCommand("setContext", "cuelight.fixableTests", [...fixable]);
    run.end();
  }

  const everySuite = () => [...controller.items].map(([, suite]) => suite);

  function runBuiltIn(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    if (request.continuous) {
      watching.add(request);
      token.onCancellationRequested(() => watching.delete(request));
    }
    return execute(request, everySuite(), BUILT_IN, token);
  }

  async function rerun(root: string): Promise<void> {
    reruns.get(root)?.cancel();
    const source = new vscode.CancellationTokenSource();
    reruns.set(root, source);
    const project = projects.all.find((each) => each.root === root);
    if (project) await list(project);
    const suite = controller.items.get(root);
    if (!suite) return;
    controller.invalidateTestResults(suite);
    for (const request of watching) {
      const include = requested(request, suite);
      const again = new vscode.TestRunRequest(include, undefined, request.profile, true, true);
      if (include.length && !source.token.isCancellationRequested) {
        await execute(again, [suite], BUILT_IN, source.token);
      }
    }
  }

  // Only the built-in reasoner runs continuously: a language model would be paid at every pause in typing.
  const { Run } = vscode.TestRunProfileKind;
  controller.createRunProfile("Built-in reasoner", Run, runBuiltIn, true, undefined, true);
  controller.createRunProfile(
    "Reasoner chosen in the preview",
    Run,
    (request, token) => execute(request, everySuite(), reasonerSettings(), token),
    false,
  );
  controller.refreshHandler = listAll;
  // A request fails here only when the server has stopped, which the status item shows.
  const quietly = (work: Promise<void>) => void work.catch(() => undefined);
  context.subscriptions.push(
    controller,
    projects.onDidChange(() => quietly(listAll())),
  );

  return {
    changed: (root: string) => quietly(rerun(root)),
    identify: (item: vscode.TestItem) => known.get(item),
  };
}

function requested({ include, exclude }: vscode.TestRunRequest, suite: vscode.TestItem): vscode.TestItem[] {
  const [included, excluded] = [include, exclude].map((items) => items && new Set(items.map(({ id }) => id)));
  const holds = (ids: Set<string> | undefined, item: vscode.TestItem) =>
    ids?.has(item.id) || ids?.has(suite.id);
  return [...suite.children]
    .map(([, item]) => item)
    .filter((item) => (!included || holds(included, item)) && !holds(excluded, item));
}

function testMessage(
  { message, place, expected, actual }: TestFailure,
  fixable: boolean,
): vscode.TestMessage {
  const shown = new vscode.TestMessage(message);
  shown.expectedOutput = expected ?? undefined;
  shown.actualOutput = actual ?? undefined;
  if (fixable) shown.contextValue = "cuelight.fixable";
  if (place) {
    const position = new vscode.Position(place.line - 1, place.column - 1);
    shown.location = new vscode.Location(vscode.Uri.file(place.file), position);
  }
  return shown;
}
