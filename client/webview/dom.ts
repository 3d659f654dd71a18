// Builds elements. A string always becomes a text node, so nothing that is shown can become markup.
import type { Advice } from "../protocol";

export type Child = Node | string | false | null | undefined | Child[];
export type Tone = "good" | "neutral" | "warning" | "bad";

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Partial<Omit<HTMLElementTagNameMap[Tag], "style">>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (typeof attributes !== "string") Object.assign(element, attributes);
  else if (attributes) element.className = attributes;
  element.append(...nodes(children));
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodes(children));
}

/** A codicon. With a label it is announced; without one it is decoration. */
export function icon(name: string, className = "", label?: string): HTMLElement {
  const meaning = label ? { role: "img", ariaLabel: label, title: label } : { ariaHidden: "true" };
  return h("span", { className: `codicon codicon-${name} ${className}`, ...meaning });
}

export const spinner = () => icon("loading", "codicon-modifier-spin");

const TONE_ICONS = {
  good: ["pass", "Succeeded"],
  neutral: ["circle-large", undefined],
  warning: ["warning", "Warning"],
  bad: ["error", "Failed"],
} as const;

export function toneIcon(tone: Tone): HTMLElement {
  const [name, label] = TONE_ICONS[tone];
  return icon(name, tone, label);
}

export const severityIcon = (severity: Advice["severity"]) =>
  icon(severity, `severity-${severity}`, severity);

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, children);
}

export function iconButton(name: string, label: string, onclick: () => void): HTMLButtonElement {
  return h(
    "button",
    { type: "button", className: "tool", title: label, ariaLabel: label, onclick },
    icon(name),
  );
}

/** A fold whose content exists only while it is open, which keeps long feeds and large responses light. */
export function fold(
  className: string,
  summary: Child,
  content: () => Child,
  open = false,
): HTMLDetailsElement {
  const body = h("div", "fold-body");
  const details = h(
    "details",
    `fold ${className}`,
    h("summary", "", icon("chevron-right", "twisty"), summary),
    body,
  );
  const sync = () => {
    if (!details.open) body.replaceChildren();
    else if (!body.hasChildNodes()) fill(body, content());
  };
  details.ontoggle = sync;
  details.open = open;
  sync();
  return details;
}

/** Names and values in two columns. Rows without a value are left out. */
export function facts(rows: [string, Child][], className = ""): HTMLElement {
  return h(
    "dl",
    `facts ${className}`,
    rows.filter(([, value]) => value).map(([name, value]) => [h("dt", "", name), h("dd", "", value)]),
  );
}

/** The first of many items, and a button for each further batch. */
export function batched<Item>(items: Item[], size: number, draw: (item: Item) => Child): Child {
  const rest = items.slice(size);
  const more = button(
    "link more",
    () => more.replaceWith(...nodes([batched(rest, size, draw)])),
    `Show more (${rest.length} left)`,
  );
  return [items.slice(0, size).map(draw), rest.length > 0 && more];
}

/** Brings an element to the top of its scroller. `scrollIntoView` would also shift VS Code's frame around the page. */
export function scrollToTop(scroller: Element, element: Element | null | undefined): void {
  if (element)
    scroller.scrollTop += element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return milliseconds < 1 ? "<1 ms" : `${Math.round(milliseconds)} ms`;
}

export const baseName = (file: string) => file.split(/[\\/]/).at(-1) ?? file;
