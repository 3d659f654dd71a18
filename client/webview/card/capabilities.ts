// Each knowledge source: its scope, whether it was used, and what it found.
import type { CapabilityEntry, CapabilityResult, Turn } from "../../protocol";
import { baseName, batched, button, type Child, facts, fold, h } from "../dom";
import { tell } from "../host";
import { saveLogButton } from "./execution";
import { nameLink, offerButton, pill, section } from "./parts";
import { scoreBar } from "./routing";

function passage({ source, text, title, location, line, score }: CapabilityResult): HTMLElement {
  const link = button("link ellipsis", () => tell("openFile", source, line), title || baseName(source));
  link.title = source;
  return h(
    "div",
    "passage",
    h(
      "div",
      "heading",
      link,
      h("span", "muted ellipsis", location),
      score !== null && h("span", "tools", scoreBar(score)),
    ),
    h("p", { className: "muted", title: text }, text),
  );
}

function list(title: string, lines: string[], className: string): Child {
  const items = () =>
    h(
      "ol",
      className,
      batched(lines, 50, (line) => h("li", "", line)),
    );
  return lines.length > 0 && fold("", [title, h("span", "muted", String(lines.length))], items);
}

function capability(turn: Turn, entry: CapabilityEntry, index: number): HTMLElement {
  const used = entry.status !== "not_used";
  const offered = turn.troubleshooting.some(
    ({ offer }) => offer?.kind === entry.offer?.kind && offer?.target === entry.offer?.target,
  );
  const results = () => batched(entry.results, 3, passage);
  return h(
    "div",
    "capability",
    h(
      "div",
      "heading",
      nameLink(entry.name, entry.place),
      pill(entry.status_text, entry.tone),
      h(
        "span",
        "tools",
        entry.offer && !offered && offerButton(entry.offer),
        used && saveLogButton(turn, "capability", index),
      ),
    ),
    facts([
      ["Search text", entry.search_text],
      ["Chosen because", entry.reason],
    ]),
    list("Scope", entry.scope, "scope"),
    entry.results.length > 0 &&
      fold("", ["Results", h("span", "muted", String(entry.results.length))], results, true),
    list("Log", entry.log, "log code"),
  );
}

export function capabilitiesSection(turn: Turn): Child {
  if (turn.capabilities.length === 0) return undefined;
  const used = turn.capabilities.some(({ status }) => status !== "not_used");
  const entries = () => turn.capabilities.map((entry, index) => capability(turn, entry, index));
  return section("Capabilities", entries, turn.metadata.knowledge_summary, used || turn.actions.length === 0);
}
