// What was run: each function's arguments, request and response.
import type { Execution, SelectedFunction, Turn } from "../../protocol";
import { type Child, duration, facts, fold, h } from "../dom";
import { jsonTree } from "./json";
import { copyButton, editArgumentsButton, nameLink, pill, saveLogButton, section } from "./parts";

function argumentRows(call: SelectedFunction): Child {
  const given = Object.entries(call.arguments).map(([name, value]): [string, Child] => [
    name,
    [h("span", "code", JSON.stringify(value)), " ", h("span", "muted origin", call.origins[name])],
  ]);
  const missing = call.missing.map((name): [string, Child] => [
    name,
    h("span", "warning", "required, and has no value"),
  ]);
  return facts([...given, ...missing], "arguments");
}

function headers(title: string, values: Record<string, string>): Child {
  const rows = Object.entries(values).map(([name, value]): [string, Child] => [name, h("span", "", value)]);
  return (
    rows.length > 0 && fold("", [title, h("span", "muted", String(rows.length))], () => facts(rows, "code"))
  );
}

function body(title: string, value: unknown, open: boolean): Child {
  if (value === null) return undefined;
  const text = () => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
  return fold(
    "",
    title,
    () => h("div", "payload", copyButton(`Copy the ${title.toLowerCase()}`, text), jsonTree(value)),
    open,
  );
}

function execution(turn: Turn, run: Execution, index: number): HTMLElement {
  const call = turn.simulated
    ? turn.selected[index]
    : turn.selected.find((entry) => entry.function === run.function && entry.action === run.action);
  const { request, response } = run;
  const editor = h("div", "");
  return h(
    "div",
    "execution",
    h(
      "div",
      "heading",
      nameLink(run.function, call?.place, "code"),
      pill(run.status_text, run.tone),
      h(
        "span",
        { className: "muted ellipsis", title: run.origin },
        [run.latency_ms !== null && duration(run.latency_ms), run.origin].filter(Boolean).join(" · "),
      ),
      h(
        "span",
        "tools",
        call && turn.simulated && editArgumentsButton([call], editor),
        run.curl && copyButton("Copy as curl", () => run.curl, "terminal"),
        saveLogButton(turn, "execution", index),
      ),
    ),
    editor,
    request && h("p", "endpoint code", h("b", "", request.method), " ", request.url),
    run.error &&
      !turn.troubleshooting.some(({ message }) => message.includes(run.error)) &&
      h("p", run.tone, run.error),
    call && argumentRows(call),
    request && [headers("Request headers", request.headers), body("Request body", request.body, false)],
    response && [
      headers("Response headers", response.headers),
      body("Response body", response.body, run.tone === "bad"),
    ],
    run.started &&
      fold("", "Start and end", () =>
        facts(
          [
            ["Start", run.started],
            ["End", run.ended],
          ],
          "code",
        ),
      ),
  );
}

export function executionSection(turn: Turn): Child {
  if (turn.executions.length === 0) return undefined;
  return section("Executed actions", () => turn.executions.map((run, index) => execution(turn, run, index)));
}
