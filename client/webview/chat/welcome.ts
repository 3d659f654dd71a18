import type { PreviewState } from "../../protocol";
import { button, type Child, h, icon } from "../dom";
import { tell } from "../host";

export function welcome({ agent_name, description, starters, disclaimer }: PreviewState): Child {
  const [initial = ""] = agent_name.match(/[\p{L}\p{N}]/u) ?? [];
  return [
    h("div", { className: "avatar", ariaHidden: "true" }, initial.toUpperCase()),
    h("h1", "", agent_name),
    h("p", { className: "description muted", title: description }, description),
    h(
      "div",
      { className: "starters", role: "group", ariaLabel: "Conversation starters" },
      starters.map(({ title, text }) =>
        button(
          "starter",
          () => tell("send", text),
          title && h("b", "", title),
          h("span", title ? "muted" : "", text),
        ),
      ),
    ),
    disclaimer && h("p", "disclaimer muted", icon("info"), disclaimer),
  ];
}
