// A finished turn in the chat: the reply, its sources and Adaptive Cards, and the debug card.
import { type Entry, isRatable } from "../../messages";
import type { Source, Turn } from "../../protocol";
import { card } from "../card/card";
import { copyButton, editArgumentsButton, notice } from "../card/parts";
import { batched, button, type Child, h, iconButton } from "../dom";
import { tell } from "../host";
import { cardGallery } from "./gallery";

export const promptBubble = (prompt: string) => h("p", "bubble", prompt);

function sourceLink(turn: Turn, source: Source, className: string, ...content: Child[]): HTMLElement {
  const { url, file } = source;
  const passage = turn.capabilities
    .flatMap(({ results }) => results)
    .find((result) => result.source === file);
  const open = url
    ? () => tell("openUrl", url)
    : file
      ? () => tell("openFile", file, passage?.line ?? null)
      : undefined;
  const element = open ? button(className, open, content) : h("span", className, content);
  element.title = [source.title, source.subtitle, url ?? file].filter(Boolean).join("\n");
  return element;
}

/** The reply as text, with each `[1]` as a link to its source. */
function replyText(turn: Turn): Child {
  const { reply, citations } = turn;
  return reply.split(/(\[\d+\])/).map((part, index) => {
    const number = part.slice(1, -1);
    const source = index % 2 === 1 && citations[Number(number) - 1];
    if (!source) return part;
    const mark = sourceLink(turn, source, "citation", number);
    mark.ariaLabel = `Source ${number}: ${source.title}`;
    return mark;
  });
}

function sources(turn: Turn): Child {
  const { citations } = turn;
  const chip = ([index, source]: [number, Source]) =>
    sourceLink(
      turn,
      source,
      "source",
      h("span", "number", String(index + 1)),
      h("span", "ellipsis", source.title),
    );
  return (
    citations.length > 0 &&
    h(
      "div",
      { className: "sources", role: "group", ariaLabel: "Sources" },
      batched([...citations.entries()], 6, chip),
    )
  );
}

function actions(entry: Entry & { kind: "turn" }): Child {
  const { turn, typed } = entry;
  const editor = h("div", "");
  const thumb = (verdict: "up" | "down", label: string) =>
    iconButton(`thumbs${verdict}`, label, () => tell("rate", turn, verdict));
  return [
    h(
      "div",
      "turn-actions",
      isRatable(entry) && [
        thumb("up", "Thumbs up: save as a test"),
        thumb("down", "Thumbs down: report and correct"),
      ],
      copyButton("Copy the reply", () => turn.reply),
      typed && iconButton("refresh", "Send again", () => tell("send", turn.prompt)),
      turn.selected.length > 0 && editArgumentsButton(turn.selected, editor),
    ),
    editor,
  ];
}

/** Unless `drawNow`, the Adaptive Cards wait until they are scrolled into view. */
export function entryView(entry: Entry, drawNow: boolean): HTMLElement {
  if (entry.kind === "note") return h("p", "note", entry.message);
  if (entry.kind === "failure") {
    const again = entry.typed && button("link", () => tell("send", entry.prompt), "Send again");
    return h(
      "article",
      "turn",
      promptBubble(entry.prompt),
      h("div", "failure", notice("warning", entry.message, " ", again)),
    );
  }
  const { turn, showCard } = entry;
  return h(
    "article",
    "turn",
    promptBubble(turn.prompt),
    h("p", "reply", replyText(turn)),
    sources(turn),
    turn.adaptive_cards.length > 0 && cardGallery(turn.adaptive_cards, drawNow),
    showCard && card(turn, { withPrompt: false, open: false }),
    actions(entry),
  );
}
