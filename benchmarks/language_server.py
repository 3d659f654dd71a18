"""The language server over real pipes, timed from the editor's side."""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import generated
from benchmarks.measure import Cost, heading, ms, p95, resident_megabytes, row, seconds_of
from cuelight.project.workspace import open_workspace
from support.editor import Editor, position

_KEYSTROKES = 100
_SECONDS_BETWEEN_KEYS = 0.03


class Typist:
    """Works in the description of the first function of a workspace's first project."""

    def __init__(self, root: Path) -> None:
        agent = next(p.agent for p in open_workspace(root).projects() if p.agent and p.agent.functions)
        function = agent.functions[0]
        self.file = function.name_node.source.path
        self.name_offset = function.name_node.start + 1
        self.offset = function.description_node.start + 1
        started = time.perf_counter()
        self.editor = Editor(root, timeout=600)
        self.editor.open(self.file)
        self.editor.diagnostics(self.file)
        self.first_diagnostics = time.perf_counter() - started
        self._typed = 0

    def keystroke(self) -> None:
        """Replaces the description's first character, so that the text is new but never grows."""
        self._typed += 1
        self.editor.edit(self.file, self.offset, self.offset + 1, chr(ord("a") + self._typed % 26))
        self.editor.diagnostics(self.file)

    def request(self, method: str, **more: object) -> Callable[[], object]:
        place = position(self.editor.texts[self.file], self.name_offset)
        params = {"textDocument": {"uri": self.editor.uri(self.file)}, "position": place, **more}
        return partial(self.editor.request, f"textDocument/{method}", params)

    def model_is_ready(self) -> bool:
        return any(m == "cuelight/status" and p["model"] == "ready" for m, p in self.editor.notifications)

    def await_model(self) -> None:
        self.editor.until(self.model_is_ready)

    def start_preview(self) -> Callable[[str], object]:
        params = {"uri": self.editor.uri(self.file), "options": {"confirm_mocked": False}}
        preview = self.editor.request("cuelight/preview/start", params)["preview_id"]
        return lambda text: self.editor.request(
            "cuelight/preview/prompt", {"preview_id": preview, "prompt": text}
        )


def paced_p95(work: Callable[[], object], count: int = _KEYSTROKES) -> float:
    samples = []
    for _ in range(count):
        time.sleep(_SECONDS_BETWEEN_KEYS)
        samples.append(seconds_of(work))
    return p95(samples)


def editing(projects: dict[str, Path], large: set[str], peer: Cost) -> None:
    heading("Editing")

    def versus(measure: str, seconds: float, times: int) -> None:
        result = f"{ms(seconds)}: {peer.seconds / seconds:,.1f} times faster than the peer"
        row(measure, result, f"{times} times", peer.seconds / seconds >= times)

    keystrokes = {}
    for name, root in projects.items():
        typist = Typist(root)
        with typist.editor:
            if name in large:
                row(f"{name}: start to first diagnostics", ms(typist.first_diagnostics))
            else:
                versus(f"{name}: start to first diagnostics", typist.first_diagnostics, 3)
            loading = paced_p95(typist.keystroke)
            versus(f"{name}: keystroke while the model loads, p95", loading, 60)
            typist.await_model()
            keystrokes[name] = paced_p95(typist.keystroke)
            versus(f"{name}: keystroke, p95", keystrokes[name], 60)
            versus(
                f"{name}: hover or completion, p95",
                max(paced_p95(typist.request(m), 40) for m in ("hover", "completion")),
                60,
            )
            others = (
                typist.request("definition"),
                typist.request("rename", newName="renamed"),
                typist.request("codeLens"),
            )
            row(
                f"{name}: definition, rename or CodeLens, p95",
                ms(max(paced_p95(work, 20) for work in others)),
            )
    ratio = keystrokes["5 MB specification"] / keystrokes["small agent"]
    row("Keystroke beside 5 MB, against the small agent's", f"{ratio:.2f} times", "2 times", ratio <= 2)


def previewing(root: Path, scratch: Path, seed: int, peer: Cost) -> None:
    heading("Previewing, 50 functions")
    prompts = generated.prompts(1_200, seed + 3)
    (scratch / "prompts.txt").write_text("\n".join(prompts[:100]))
    yardstick = [sys.executable, Path(__file__).with_name("bare_model.py"), "each", scratch / "prompts.txt"]
    encoding = float(subprocess.run(yardstick, capture_output=True, check=True).stdout)
    typist = Typist(root)
    with typist.editor:
        typist.await_model()
        ask = typist.start_preview()
        turn = statistics.median([seconds_of(partial(ask, prompt)) for prompt in prompts[:100]])
        result = f"{ms(turn)}: {turn / encoding:.2f} times the model's encoding ({ms(encoding)})"
        row("Warm turn, median", result, "2 times", turn <= 2 * encoding)

        turns = threading.Thread(target=lambda: [ask(prompt) for prompt in prompts[100:200]])
        turns.start()
        busy = paced_p95(typist.keystroke, 60)
        turns.join()
        result = f"{ms(busy)}: {peer.seconds / busy:.0f} times faster than the peer"
        row("Keystroke while turns run, p95", result, "60 times", peer.seconds / busy >= 60)

        sizes = []
        for count, prompt in enumerate(prompts[200:], 1):
            typist.keystroke(), typist.keystroke(), ask(prompt)
            typist.editor.notifications.clear()
            if count % 250 == 0:
                sizes.append(resident_megabytes(typist.editor.process.pid))
        result = ", ".join(f"{size:.0f}" for size in sizes) + " MB"
        row(
            "Server's memory after each quarter of 2,000 edits and 1,000 turns",
            result,
            "levels off",
            sizes[3] <= sizes[1] * 1.05,
        )
