// Small pieces that the card and the chat both use.
import type { Status } from "../../messages";
import type { Advice, Offer, Place, SelectedFunction, Turn } from "../../protocol";
import {
  baseName,
  button,
  type Child,
  fill,
  fold,
  h,
  icon,
  iconButton,
  severityIcon,
  type Tone,
} from "../dom";
import { tell } from "../host";

export const section = (title: string, content: () => Child, aside?: Child) =>
  fold("section", [h("h3", "", title), aside && h("span", "muted ellipsis", aside)], content, true);

export const pill = (text: string, tone: Tone | "accent" = "neutral") => h("span", `pill ${tone}`, text);

export const emptyState = (text: string) => text && h("p", "empty-state", icon("circle-slash"), text);

export function placeLink(place: Place): HTMLElement {
  const link = button("link place", () => tell("openPlace", place), `${baseName(place.file)}:${place.line}`);
  link.title = place.file;
  return link;
}

/** A name that leads to its definition, where that is known. */
export function nameLink(name: string, place: Place | null | undefined, className = ""): HTMLElement {
  if (!place) return h("span", { className: `name ${className}`, title: name }, name);
  const link = button(`name ${className}`, () => tell("openPlace", place), name);
  link.title = `Go to ${name} in ${baseName(place.file)}`;
  return link;
}

export const offerButton = (offer: Offer) =>
  button("secondary small", () => tell("accept", offer), offer.label);

export function advice({ code, message, severity, file, line, column, offer }: Advice): HTMLElement {
  const place = file && placeLink({ file, line: line ?? 1, column: column ?? 1 });
  const row = h(
    "div",
    `advice ${severity}`,
    severityIcon(severity),
    h("p", "", message, " ", place),
    offer && offerButton(offer),
  );
  row.dataset.code = code;
  return row;
}

export const notice = (severity: Advice["severity"], ...content: Child[]) =>
  h("div", `advice ${severity}`, severityIcon(severity), h("p", "", content));

export function copyButton(label: string, text: () => string, name = "copy"): HTMLElement {
  const control = iconButton(name, label, () => {
    tell("copy", text());
    fill(control, icon("check", "good"));
    setTimeout(() => fill(control, icon(name)), 1200);
  });
  return control;
}

export const saveLogButton = (turn: Turn, kind: "execution" | "capability", index: number) =>
  iconButton("save", "Save the diagnostic log", () => tell("saveLog", turn, kind, index));

/** What to press when the preview is not running and the server has offered nothing. */
export function startButton({ connection, state }: Pick<Status, "connection" | "state">): Child {
  if (connection === "stopped") return button("secondary small", () => tell("start"), "Start preview");
  const offered = state?.notices.some(({ offer }) => offer?.kind === "retry");
  return connection === "failed" && !offered && button("secondary small", () => tell("start"), "Retry");
}

/** A button that opens, in `slot`, an editor for each call's arguments. */
export function editArgumentsButton(calls: SelectedFunction[], slot: HTMLElement): HTMLElement {
  const close = () => {
    slot.replaceChildren();
    control.focus();
  };
  const control = iconButton("edit", "Edit the arguments and run again", () => {
    if (slot.hasChildNodes()) return close();
    fill(
      slot,
      calls.map((call) => argumentsEditor(call, close)),
    );
    slot.querySelector("textarea")?.focus();
  });
  return control;
}

function argumentsEditor(call: SelectedFunction, close: () => void): HTMLElement {
  const blanks = Object.fromEntries(call.missing.map((name) => [name, null]));
  const value = JSON.stringify({ ...blanks, ...call.arguments }, null, 2);
  const input = h("textarea", { value, spellcheck: false, ariaLabel: `Arguments of ${call.function}` });
  const problem = h("span", { className: "bad", role: "alert" });
  const run = () => {
    try {
      JSON.parse(input.value);
    } catch (error) {
      // Caught here so that the edit is not lost.
      return fill(problem, (error as Error).message);
    }
    tell("rerun", call.action, call.function, input.value);
    close();
  };
  input.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) run();
    if (key === "Escape") close();
  };
  const buttons = [
    button("primary small", run, `Run ${call.function}`),
    button("secondary small", close, "Cancel"),
  ];
  return h("div", "arguments-editor", input, h("div", "row", buttons, problem));
}
