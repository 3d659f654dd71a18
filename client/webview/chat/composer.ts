// The prompt box, with the pickers for environment, calls and reasoner.
import { type Entry, FEED_LIMIT, type Host, type Status } from "../../messages";
import type { PreviewOptions } from "../../protocol";
import { button, fill, h, icon, iconButton } from "../dom";
import { onChange, tell, vscode } from "../host";

function picker(option: Parameters<Host["pick"]>[0], name: string) {
  const element = button("picker", () => tell("pick", option));
  const show = (symbol: string, value: string, stressed = false) => {
    fill(element, icon(symbol), h("span", "ellipsis", value), icon("chevron-down", "caret"));
    element.title = element.ariaLabel = `${name}: ${value}`;
    element.classList.toggle("stressed", stressed);
  };
  return { element, show };
}

export function createComposer() {
  const environment = picker("environment", "Environment");
  const calls = picker("calls", "Calls");
  const reasoner = picker("reasoner", "Reasoner");
  const pickers = h(
    "div",
    { className: "pickers", hidden: true },
    environment.element,
    calls.element,
    reasoner.element,
  );
  const input = h("textarea", { rows: 1, ariaLabel: "Prompt", value: vscode.getState()?.draft ?? "" });
  const submit = button("send", () => (busy ? tell("cancel") : send()));
  const restart = iconButton("add", "New conversation", () => tell("newConversation"));

  let busy = false;
  let connected = false;
  let history: string[] = [];
  /** How many prompts back the arrow keys have gone. */
  let recalled = 0;

  function changed(): void {
    vscode.setState({ draft: input.value });
    submit.disabled = !busy && !(connected && input.value.trim());
  }

  function send(): void {
    if (busy || submit.disabled) return;
    tell("send", input.value.trim());
    input.value = "";
    recalled = 0;
    changed();
  }

  function recall(step: number): void {
    recalled = Math.min(Math.max(recalled + step, 0), history.length);
    input.value = recalled ? history.at(-recalled)! : "";
    changed();
  }

  input.oninput = () => {
    recalled = 0;
    changed();
  };
  input.onkeydown = (event) => {
    if (event.isComposing || event.shiftKey) return;
    const browsing = recalled > 0 || !input.value;
    if (event.key === "Enter") send();
    else if (event.key === "Escape" && busy) tell("cancel");
    else if (event.key === "ArrowUp" && browsing) recall(1);
    else if (event.key === "ArrowDown" && browsing) recall(-1);
    else return;
    event.preventDefault();
  };

  const showOptions = onChange((options: PreviewOptions | undefined) => {
    pickers.hidden = !options;
    if (!options) return;
    const { live, server, throttle } = options;
    const { kind, model } = options.reasoner;
    const destination = live ? (server ? `Live: ${server.replace(/^\w+:\/\//, "")}` : "Live") : "Mocked";
    environment.show("layers", options.environment ?? "");
    calls.show(
      live ? "plug" : "beaker",
      throttle ? `${destination}, throttled` : destination,
      live || throttle,
    );
    reasoner.show(
      kind === "builtin" ? "chip" : "sparkle",
      kind === "builtin" ? "Built-in" : model,
      kind !== "builtin",
    );
  });

  return {
    element: h("div", "composer", input, h("div", "controls", pickers, h("span", "tools", restart, submit))),
    focus: () => input.focus(),
    remember(entries: Entry[]): void {
      const prompts = entries.flatMap((entry) =>
        entry.kind === "note" || !entry.typed ? [] : entry.kind === "turn" ? entry.turn.prompt : entry.prompt,
      );
      history = [...history.filter((prompt) => !prompts.includes(prompt)), ...prompts].slice(-FEED_LIMIT);
    },
    setStatus({ connection, state, pending }: Status): void {
      busy = pending !== null;
      connected = connection === "connected";
      restart.disabled = !connected;
      input.placeholder = state?.agent_name ? `Message ${state.agent_name}` : "Type a prompt";
      submit.title = submit.ariaLabel = busy ? "Stop" : "Send";
      fill(submit, icon(busy ? "debug-stop" : "arrow-up"));
      showOptions(connection === "stopped" ? undefined : state?.options);
      changed();
    },
  };
}
