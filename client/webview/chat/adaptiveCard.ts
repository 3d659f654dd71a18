// Expands and draws an Adaptive Card with Microsoft's libraries, and says what is wrong with one that fails.
import * as cards from "adaptivecards";
import { Template } from "adaptivecards-templating";
import markdownIt from "markdown-it";
import type { AdaptiveCard } from "../../protocol";
import { notice, placeLink } from "../card/parts";
import { type Child, fill, h, icon } from "../dom";
import { tell } from "../host";
import { hostConfig } from "./cardTheme";
import { holdBackImages } from "./images";

// The subset of Markdown that cards allow. It has no HTML and no images.
const markdown = markdownIt("zero", { breaks: true }).enable([
  "emphasis",
  "list",
  "link",
  "newline",
  "escape",
  "entity",
]);
cards.AdaptiveCard.onProcessMarkdown = (text, result) => {
  result.outputHtml = markdown.render(text);
  result.didProcess = true;
};

class OpenUrlDialogAction extends cards.OpenUrlAction {
  override getJsonTypeName(): string {
    return "Action.OpenUrlDialog";
  }
}
cards.GlobalRegistry.actions.register("Action.OpenUrlDialog", OpenUrlDialogAction);
// Its players would fetch posters and pages from hosts that the app does not list.
cards.GlobalRegistry.elements.unregister("Media");

/** The library leaves a binding as it was written when the data has nothing for it. */
function unboundProblem(expanded: unknown): string[] {
  const bindings = [...new Set(JSON.stringify(expanded).match(/\$\{[^{}]+\}/g))];
  return bindings.length ? [`The response gives no value for ${bindings.join(", ")}.`] : [];
}

function render(source: AdaptiveCard, report: (problem: string) => void): Child {
  const expanded: unknown = new Template(source.template).expand({ $root: source.data });
  if (!expanded || typeof expanded !== "object" || Array.isArray(expanded)) {
    throw new Error("its template does not give one card for this response.");
  }
  const { card: payload, heldBack } = holdBackImages(expanded, source.image_hosts);

  const card = new cards.AdaptiveCard();
  card.hostConfig = hostConfig;
  card.onAnchorClicked = (_element, anchor, event) => {
    // The library reports a right click in the same way.
    if (event?.type === "click") tell("openUrl", anchor.href);
    return true;
  };
  card.onExecuteAction = (action) => {
    if (action instanceof cards.OpenUrlAction) tell("openUrl", action.url ?? "");
    else if (action instanceof cards.ExecuteAction)
      tell("cardAction", source.action, action.verb ?? "", action.data ?? null);
    else if (action instanceof cards.SubmitAction)
      report(
        "Action.Submit calls nothing in Copilot. Use Action.Execute, with the function's name as its verb.",
      );
  };
  const context = new cards.SerializationContext();
  card.parse(payload, context);
  const element = card.render();

  const events = Array.from({ length: context.eventCount }, (_, index) => context.getEventAt(index).message);
  const drawn = element?.textContent.trim() || element?.querySelector("img, input, textarea, select");
  if (!drawn) report("This card is blank for this response.");
  for (const problem of new Set([...unboundProblem(expanded), ...events])) report(problem);
  return [
    drawn && h("div", "adaptive-card", element),
    heldBack && h("p", "image-note muted", icon("eye-closed"), source.image_note),
  ];
}

export function drawAdaptiveCard(source: AdaptiveCard): Child {
  const problems = new Set<string>();
  const list = h("div", "card-problems");
  const report = (problem: string) =>
    fill(
      list,
      notice("warning", [...problems.add(problem)].join("\n"), " ", source.place && placeLink(source.place)),
    );
  try {
    return [render(source, report), list];
  } catch (error) {
    report(
      `The Adaptive Card of ${source.function} cannot be drawn: ${error instanceof Error ? error.message : String(error)}`,
    );
    return list;
  }
}
