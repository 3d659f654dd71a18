// JSON as a tree that folds.
import { batched, type Child, fold, h } from "../dom";

const BATCH = 50;
const LONG_TEXT = 400;

function scalar(value: unknown): Child {
  return h("span", `json-${value === null ? "null" : typeof value}`, JSON.stringify(value));
}

function node(name: string | undefined, value: unknown, openDepth: number): Child {
  const key = name !== undefined && h("span", "json-key", `${name}: `);
  if (typeof value === "string" && value.length > LONG_TEXT) {
    const start = h("span", "ellipsis", key, scalar(`${value.slice(0, 80)}…`));
    return fold("json-branch", start, () => h("div", "json-leaf json-string", value), openDepth > 1);
  }
  if (value === null || typeof value !== "object") return h("div", "json-leaf", key, scalar(value));
  const members = Object.entries(value);
  const isArray = Array.isArray(value);
  if (members.length === 0) return h("div", "json-leaf", key, isArray ? "[]" : "{}");
  const outline = isArray
    ? `[${members.length}]`
    : `{ ${members
        .slice(0, 6)
        .map(([member]) => member)
        .join(", ")}${members.length > 6 ? ", …" : ""} }`;
  return fold(
    "json-branch",
    h("span", "ellipsis", key, h("span", "muted", outline)),
    () => children(value, openDepth - 1),
    openDepth > 0,
  );
}

function children(value: object, openDepth: number): Child {
  // The first item shows what all of an array's items are like.
  const depthOf = (name: string) => (Array.isArray(value) && name !== "0" ? 0 : openDepth);
  return batched(Object.entries(value), BATCH, ([name, member]) => node(name, member, depthOf(name)));
}

export function jsonTree(value: unknown): HTMLElement {
  const hasMembers = value !== null && typeof value === "object" && Object.keys(value).length > 0;
  return h("div", "json", hasMembers ? children(value, 2) : node(undefined, value, 2));
}
