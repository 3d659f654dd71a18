// Which functions were matched and selected, with their scores and the answer to "why not this one?".
import type { ActionEntry, MatchedFunction, RankedFunction, Turn, Why } from "../../protocol";
import { batched, button, type Child, fill, fold, h, icon, spinner } from "../dom";
import { ask, tell } from "../host";
import { emptyState, nameLink, pill, placeLink, section } from "./parts";

const CONFIDENCE_TONES = { confident: "good", likely: "neutral", close_call: "warning" } as const;

export function scoreBar(score: number): HTMLElement {
  const bar = h("span", "");
  bar.style.width = `${Math.round(score * 100)}%`;
  return h("span", "score", h("span", { className: "bar", ariaHidden: "true" }, bar), score.toFixed(2));
}

function explanation(turn: Turn, why: Why, selected: boolean): Child {
  const fix = () => tell("suggestFix", turn.prompt, why.action, why.function);
  return [
    h("p", "", why.reason),
    why.words.length > 0 &&
      h(
        "p",
        "row",
        h("span", "muted", "Words that count"),
        why.words.map((word) => pill(word)),
      ),
    h(
      "p",
      "row",
      why.place && placeLink(why.place),
      !selected && button("link", fix, "What would fix this?"),
    ),
  ];
}

function functionRow(turn: Turn, entry: MatchedFunction | RankedFunction): HTMLElement {
  const answer = h("div", { className: "why", hidden: true, role: "status" });
  const toggle = () => {
    answer.hidden = !answer.hidden;
    question.ariaExpanded = String(!answer.hidden);
    if (answer.hidden) return;
    fill(answer, spinner());
    ask("why", turn, entry.action, entry.function).then(
      (why) => fill(answer, explanation(turn, why, entry.selected)),
      (error: Error) => fill(answer, error.message),
    );
  };
  const question = button("link", toggle, entry.selected ? "Why?" : "Why not?");
  question.ariaExpanded = "false";
  question.ariaLabel = `${entry.selected ? "Why" : "Why not"} ${entry.function}?`;

  const slot = "tier" in entry ? entry : undefined;
  const matched = "tier" in entry || entry.matched;
  const mark = entry.selected
    ? icon("pass-filled", "good", "Matched and selected")
    : matched
      ? icon("check", "neutral", "Matched")
      : icon("dash", "neutral", "Not matched");
  const state = entry.selected ? "Selected" : matched ? "Matched" : "Not matched";
  return h(
    "div",
    `function${entry.selected ? " selected" : ""}`,
    mark,
    nameLink(entry.function, slot?.place, "code"),
    entry.score === null ? h("span", "") : scoreBar(entry.score),
    h(
      "span",
      { className: "state ellipsis", title: slot?.tier_text ?? "" },
      state,
      slot?.tier_text && h("span", "muted", ` · ${slot.tier_text}`),
    ),
    turn.simulated ? question : h("span", ""),
    answer,
  );
}

const functionRows = (turn: Turn, entries: (MatchedFunction | RankedFunction)[]) =>
  h(
    "div",
    "functions",
    batched(entries, 25, (entry) => functionRow(turn, entry)),
  );

function action(turn: Turn, entry: ActionEntry): Child {
  const identity = [entry.full_id, entry.version && `version ${entry.version}`].filter(Boolean).join(" · ");
  return h(
    "div",
    "action",
    h(
      "div",
      "heading",
      nameLink(entry.name, entry.place),
      h("span", { className: "muted ellipsis", title: identity }, identity),
    ),
    entry.matched.length > 0 && functionRows(turn, entry.matched),
    entry.empty_state !== turn.empty_state && emptyState(entry.empty_state),
  );
}

export function confidencePill({ choice }: Turn): Child {
  return choice.confidence && pill(choice.confidence_text, CONFIDENCE_TONES[choice.confidence]);
}

export function choiceLine(turn: Turn): Child {
  return h("p", "choice muted", confidencePill(turn), " ", turn.choice.description);
}

export function rankingSection(turn: Turn): Child {
  return turn.ranking.length > 0 && section("Ranking", () => functionRows(turn, turn.ranking));
}

export function actionsSection(turn: Turn): Child {
  const others = turn.ranking.filter(({ matched }) => !matched);
  const label = `${others.length} not matched`;
  return section("Actions", () => [
    turn.actions.map((entry) => action(turn, entry)),
    emptyState(turn.empty_state),
    others.length > 0 &&
      fold("others", h("span", "muted", label), () => functionRows(turn, others), turn.matched.length === 0),
  ]);
}
