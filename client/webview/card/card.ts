// The debug card, as the chat and the Debug panel both show it.
import type { Step, Turn } from "../../protocol";
import { type Child, duration, facts, fold, h, icon, iconButton, toneIcon } from "../dom";
import { tell } from "../host";
import { capabilitiesSection, searchesSection } from "./capabilities";
import { executionSection } from "./execution";
import { advice, copyButton, pill, section } from "./parts";
import { actionsSection, choiceLine, confidencePill, rankingSection } from "./routing";

function timeline(turn: Turn): Child {
  const total =
    Math.max(turn.duration_ms, ...turn.timeline.map((step) => step.start_ms + step.duration_ms)) || 1;
  const row = ({ kind, label, start_ms, duration_ms, tone }: Step) => {
    const bar = h("span", `${kind} ${tone}`);
    bar.style.left = `min(${(100 * start_ms) / total}%, 100% - 3px)`;
    bar.style.width = `${(100 * duration_ms) / total}%`;
    return [
      h("span", { className: "ellipsis", title: label }, label),
      h("span", "track", bar),
      h("span", "muted time", duration(duration_ms)),
    ];
  };
  return turn.timeline.length > 0 && section("Timeline", () => h("div", "timeline", turn.timeline.map(row)));
}

function metadata({ metadata, started }: Turn): Child {
  const copyable = (name: string, value: string, ...more: Child[]): [string, Child] => [
    name,
    value && [h("span", "code", value), more, copyButton(`Copy the ${name}`, () => value)],
  ];
  const rows = () =>
    facts(
      [
        copyable("Agent ID", metadata.agent_id, metadata.is_local && pill("Local, not provisioned")),
        ["Agent version", metadata.agent_version],
        copyable("Conversation ID", metadata.conversation_id),
        copyable("Request ID", metadata.request_id),
        ["Environment", metadata.environment],
        ["Knowledge", metadata.knowledge_summary],
        ["Started", started],
      ],
      "metadata",
    );
  // A real log may hold none of it.
  if (!metadata.agent_id && !metadata.request_id) return undefined;
  return h("div", "last", section("Agent metadata", rows, metadata.agent_name));
}

function counts(turn: Turn): Child {
  return h(
    "div",
    "counts",
    h(
      "ul",
      "",
      turn.summary.map(({ label, value, tone }) =>
        h("li", value ? "" : "zero", label, " ", h("b", value ? tone : "", String(value))),
      ),
    ),
    h(
      "span",
      "tools",
      copyButton("Copy as JSON", () => JSON.stringify(turn, null, 2)),
      iconButton("json", "Open the raw JSON", () => tell("showRaw", turn)),
    ),
  );
}

function body(turn: Turn): Child {
  const troubleshooting =
    turn.troubleshooting.length > 0 &&
    h(
      "div",
      { role: "group", ariaLabel: "Troubleshooting", className: "advice-list" },
      turn.troubleshooting.map(advice),
    );
  if (!turn.has_card)
    return [troubleshooting, h("div", "columns", h("div", "", rankingSection(turn), choiceLine(turn)))];
  const decided =
    turn.actions.length > 0
      ? [actionsSection(turn), choiceLine(turn), capabilitiesSection(turn)]
      : [capabilitiesSection(turn), actionsSection(turn), choiceLine(turn)];
  return [
    troubleshooting,
    counts(turn),
    h(
      "div",
      "columns",
      h("div", "", decided, metadata(turn)),
      h("div", "", executionSection(turn), searchesSection(turn), timeline(turn)),
    ),
  ];
}

/** Says at a glance whether what the card shows really happened. */
function provenance({ simulated, executions }: Turn): Child {
  if (!simulated) return pill("Real log", "accent");
  const answered = executions.filter(({ status }) =>
    ["ok", "failed", "timed_out", "throttled"].includes(status),
  );
  return [
    answered.some(({ mocked }) => mocked) && pill("Mocked"),
    answered.some(({ mocked }) => !mocked) && pill("Live", "accent"),
  ];
}

export function card(
  turn: Turn,
  { withPrompt, open }: { withPrompt: boolean; open: boolean },
): HTMLDetailsElement {
  const summary = [
    turn.has_card ? toneIcon(turn.tone) : icon("info", "neutral"),
    withPrompt && turn.prompt && h("span", { className: "prompt ellipsis", title: turn.prompt }, turn.prompt),
    h("span", { className: "headline ellipsis", title: turn.headline }, turn.headline),
    turn.choice.confidence === "close_call" && turn.selected.length > 0 && confidencePill(turn),
    withPrompt && provenance(turn),
    withPrompt && turn.simulated && h("span", "muted time", duration(turn.duration_ms)),
  ];
  return fold(turn.has_card ? "card" : "card quiet", summary, () => body(turn), open);
}
