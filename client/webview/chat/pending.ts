// The turn that is being answered, with the question that it may be waiting on.
import type { Confirmation } from "../../protocol";
import { jsonTree } from "../card/json";
import { pill } from "../card/parts";
import { button, h, icon, spinner } from "../dom";
import { tell } from "../host";
import { promptBubble } from "./turn";

function question({ title, body, destination, data, notes, mocked, buttons }: Confirmation): HTMLElement {
  const onkeydown = ({ key }: KeyboardEvent) => void (key === "Escape" && tell("confirm", "cancel"));
  const hasData = data !== null && JSON.stringify(data) !== "{}";
  return h(
    "div",
    { className: "confirmation", role: "alertdialog", ariaLabel: title, tabIndex: -1, onkeydown },
    h(
      "div",
      "heading",
      icon("shield"),
      h("h2", "", title),
      h("span", "tools", mocked ? pill("Mocked") : pill("Live", "accent")),
    ),
    body && h("p", "", body),
    h("div", "payload", h("p", "code", destination), hasData && jsonTree(data)),
    h(
      "ul",
      "muted",
      notes.map((note) => h("li", "", note)),
    ),
    h(
      "div",
      "row",
      buttons.map(({ answer, label }, index) =>
        button(index === 0 ? "primary" : "secondary", () => tell("confirm", answer), label),
      ),
    ),
  );
}

export function pendingTurn(prompt: string, confirmation: Confirmation | null): HTMLElement {
  return h(
    "article",
    "turn",
    promptBubble(prompt),
    confirmation ? question(confirmation) : h("p", "working muted", spinner(), "Working…"),
  );
}
