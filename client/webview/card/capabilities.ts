// Each knowledge source: its scope, whether it was used, and what it found.
import type { CapabilityEntry, CapabilityResult, Turn } from "../../protocol";
import { baseName, batched, button, type Child, facts, fold, h } from "../dom";
import { tell } from "../host";
import { nameLink, offerButton, pill, saveLogButton, section } from "./parts";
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

function list(title: string, lines: string[], className: string, open = false): Child {
  const items = () =>
    h(
      "ol",
      className,
      batched(lines, 50, (line) => h("li", "", line)),
    );
  return lines.length > 0 && fold("", [title, h("span", "muted", String(lines.length))], items, open);
}

function configured(turn: Turn, entry: CapabilityEntry): HTMLElement {
  const { offer } = entry;
  const offeredAbove = turn.troubleshooting.some(
    (advice) => advice.offer?.kind === offer?.kind && advice.offer?.target === offer?.target,
  );
  return h(
    "div",
    "capability",
    h(
      "div",
      "heading",
      nameLink(entry.name, entry.place),
      h("span", `ellipsis ${entry.tone}`, entry.status_text),
      offer && !offeredAbove && h("span", "tools", offerButton(offer)),
    ),
    list("Scope", entry.scope, "scope", entry.scope.length <= 2),
  );
}

export function capabilitiesSection(turn: Turn): Child {
  if (turn.capabilities.length === 0) return undefined;
  return section("Capabilities", () => turn.capabilities.map((entry) => configured(turn, entry)));
}

function search(turn: Turn, entry: CapabilityEntry, index: number): HTMLElement {
  const { results } = entry;
  return h(
    "div",
    "execution search",
    h(
      "div",
      "heading",
      nameLink(entry.name, entry.place),
      pill(entry.status_text, entry.tone),
      h("span", "tools", saveLogButton(turn, "capability", index)),
    ),
    facts([
      ["Search text", entry.search_text],
      ["Why", entry.reason],
    ]),
    results.length > 0 &&
      fold(
        "",
        ["Results", h("span", "muted", String(results.length))],
        () => batched(results, 3, passage),
        true,
      ),
    list("Log", entry.log, "log code"),
  );
}

export function searchesSection(turn: Turn): Child {
  const used = [...turn.capabilities.entries()].filter(([, { status }]) => status !== "not_used");
  used.sort(([, one], [, other]) => (other.results[0]?.score ?? 0) - (one.results[0]?.score ?? 0));
  return (
    used.length > 0 &&
    section("Executed capabilities", () => used.map(([index, entry]) => search(turn, entry, index)))
  );
}
