// The Debug panel: the state of the connection, and a feed of cards with a filter.
import { type Entry, FEED_LIMIT, type Status } from "../messages";
import type { Turn } from "../protocol";
import { card } from "./card/card";
import { advice, startButton } from "./card/parts";
import { button, fill, h, iconButton, scrollToTop, spinner } from "./dom";
import { connect, onChange, tell } from "./host";

interface Row {
  element: HTMLElement;
  /** What the filter searches, in lower case. */
  text: string;
  problem: boolean;
}

let rows: Row[] = [];
/** The card that opened by itself, and so may close by itself. */
let newest: HTMLDetailsElement | undefined;

const connection = h("div", { className: "connection", role: "status" });
const notices = h("div", "advice-list notices");
const feed = h("div", { className: "feed", role: "region", ariaLabel: "Debug cards", onkeydown: moveFocus });
const empty = h("p", "empty muted");
const scroller = h("main", "", feed, empty);
const shown = h("span", { className: "muted", role: "status" });
const filter = h("input", {
  type: "search",
  placeholder: "Filter by prompt, function or status",
  ariaLabel: "Filter",
  oninput: applyFilter,
});
const problemsOnly = iconButton("warning", "Show only cards with problems", () => {
  problemsOnly.ariaPressed = String(problemsOnly.ariaPressed !== "true");
  applyFilter();
});
problemsOnly.ariaPressed = "false";
const collapse = iconButton("collapse-all", "Collapse all", () => {
  for (const open of feed.querySelectorAll<HTMLDetailsElement>(".card[open]")) open.open = false;
});

function searchText(turn: Turn): string {
  return [
    turn.prompt,
    turn.headline,
    turn.metadata.request_id,
    ...turn.executions.flatMap((run) => [run.function, run.status, run.status_text, run.request?.url]),
    ...turn.capabilities.filter(({ status }) => status !== "not_used").map(({ name }) => name),
    ...turn.troubleshooting.map(({ message }) => message),
  ]
    .join("\n")
    .toLowerCase();
}

function row(entry: Entry, open: boolean): Row {
  if (entry.kind !== "turn") return { element: h("p", "note", entry.message), text: "", problem: false };
  const { turn } = entry;
  const element = card(turn, { withPrompt: true, open: open && turn.has_card });
  if (element.open) newest = element;
  const problem =
    ["bad", "warning"].includes(turn.tone) ||
    turn.troubleshooting.some(({ severity }) => severity !== "info");
  return { element, text: searchText(turn), problem };
}

function applyFilter(): void {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const anyTone = problemsOnly.ariaPressed !== "true";
  let count = 0;
  for (const { element, text, problem } of rows) {
    const visible = (anyTone || problem) && words.every((word) => text.includes(word));
    if (element.hidden === visible) element.hidden = !visible;
    if (visible) count += 1;
  }
  fill(shown, count < rows.length && `${count} of ${rows.length}`);
  empty.hidden = count > 0;
  if (count > 0) return;
  const openLog = button("link", () => tell("openLog"), "open a log from Copilot");
  fill(
    empty,
    rows.length
      ? "No card matches the filter."
      : ["Each prompt in the preview gets a card here. You can also ", openLog, "."],
  );
}

/** The arrow keys move between cards and fold them, as in VS Code's own trees. */
function moveFocus(event: KeyboardEvent): void {
  const current = event.target as HTMLElement;
  if (!current.matches(".card > summary")) return;
  const headers = [...feed.querySelectorAll<HTMLElement>(".card:not([hidden]) > summary")];
  const index = headers.indexOf(current);
  const moves: Record<string, number> = {
    ArrowUp: index - 1,
    ArrowDown: index + 1,
    Home: 0,
    End: headers.length - 1,
  };
  if (event.key in moves) headers[moves[event.key]!]?.focus();
  else if (event.key === "ArrowRight" || event.key === "ArrowLeft") {
    (current.parentElement as HTMLDetailsElement).open = event.key === "ArrowRight";
  } else return;
  event.preventDefault();
}

const showConnection = onChange((status: Pick<Status, "connection" | "text" | "state">) => {
  const text = status.text || "No preview is running.";
  fill(
    connection,
    status.connection === "connecting" ? spinner() : h("span", `dot ${status.connection}`),
    h("span", { className: "ellipsis", title: text }, text),
    startButton(status),
  );
  fill(notices, status.connection !== "stopped" && status.state?.notices.map(advice));
});

function showNewest(): void {
  applyFilter();
  scrollToTop(scroller, rows.at(-1)?.element);
}

document.body.append(
  h("header", "toolbar", connection, shown, filter, problemsOnly, collapse),
  notices,
  scroller,
);
document.addEventListener("keydown", (event) => {
  if (event.key === "f" && (event.ctrlKey || event.metaKey)) filter.select();
});
connect({
  setStatus: ({ connection, text, state }) => showConnection({ connection, text, state }),
  setFeed(entries) {
    rows = entries.map((entry) => row(entry, entry === entries.at(-1)));
    fill(
      feed,
      rows.map(({ element }) => element),
    );
    showNewest();
  },
  add(entry) {
    if (newest) newest.open = false;
    const added = row(entry, true);
    if (rows.push(added) > FEED_LIMIT) rows.shift()?.element.remove();
    feed.append(added.element);
    showNewest();
  },
});
