// The chat: the agent's welcome, the conversation, and the box for the next prompt.
import { FEED_LIMIT, type Status } from "../messages";
import { advice, startButton } from "./card/parts";
import { createComposer } from "./chat/composer";
import { pendingTurn } from "./chat/pending";
import { entryView } from "./chat/turn";
import { welcome } from "./chat/welcome";
import { fill, h, scrollToTop } from "./dom";
import { connect, onChange } from "./host";

const composer = createComposer();
const intro = h("section", "welcome");
const transcript = h("div", { className: "transcript", role: "log", ariaLabel: "Conversation" });
const inProgress = h("div", "");
const notices = h("div", { className: "advice-list notices", role: "status" });
const scroller = h("main", "", h("div", "page", intro, transcript, inProgress));

/** Shows the end of the conversation, or the start of its last turn when that is too tall to fit. */
function reveal(): void {
  scrollToTop(scroller, inProgress.lastElementChild ?? transcript.lastElementChild);
}

const showWelcome = onChange((state: Status["state"]) => fill(intro, state?.connected && welcome(state)));
const showNotices = onChange((status: Pick<Status, "connection" | "text" | "state">) => {
  const listed = status.connection === "stopped" ? [] : (status.state?.notices ?? []);
  const explained =
    status.connection === "connected" || (status.connection === "failed" && listed.length > 0);
  fill(
    notices,
    !explained && h("div", "advice", h("p", "", status.text), startButton(status)),
    listed.map(advice),
  );
});
const showProgress = onChange(({ pending, confirmation }: Pick<Status, "pending" | "confirmation">) => {
  const wasAsking = inProgress.contains(document.activeElement);
  fill(inProgress, pending !== null && pendingTurn(pending, confirmation));
  if (pending !== null) reveal();
  // The question takes the focus, not its first button: a second Enter must not allow a call unread.
  const question = inProgress.querySelector<HTMLElement>(".confirmation");
  if (question && document.hasFocus()) question.focus({ preventScroll: true });
  else if (wasAsking) composer.focus();
});

document.body.append(
  scroller,
  h(
    "footer",
    "page",
    notices,
    composer.element,
    h("p", "small-print", "A simulation on this machine. Microsoft 365 Copilot may choose differently."),
  ),
);
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) composer.focus();
});
composer.focus();

connect({
  setStatus(status) {
    const { connection, text, state, pending, confirmation } = status;
    showWelcome(state);
    showNotices({ connection, text, state });
    showProgress({ pending, confirmation });
    composer.setStatus(status);
  },
  setFeed(entries) {
    fill(
      transcript,
      entries.map((entry) => entryView(entry, entry === entries.at(-1))),
    );
    composer.remember(entries);
    reveal();
  },
  add(entry) {
    transcript.append(entryView(entry, true));
    if (transcript.childElementCount > FEED_LIMIT) transcript.firstElementChild?.remove();
    composer.remember([entry]);
    reveal();
  },
});
