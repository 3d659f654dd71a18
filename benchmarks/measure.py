"""Clocks, memory and the table of results."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import frozen

# A child's peak memory starts from its parent's, so a fresh, small parent does the measuring.
_MEASURER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[2:], stdin=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=report)
"""


@frozen
class Cost:
    seconds: float
    megabytes: float


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def p95(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def process_cost(
    command: Sequence[object], *, runs: int = 5, cwd: Path | None = None, env: dict[str, str] | None = None
) -> Cost:
    """The median wall time and peak memory of a process. Status 1, which means findings, is accepted."""
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "cost")
        for _ in range(runs):
            measurer = [sys.executable, "-S", "-c", _MEASURER, report, *map(str, command)]
            done = subprocess.run(measurer, cwd=cwd, env=env, capture_output=True, text=True, check=True)
            seconds, kilobytes, status = map(float, report.read_text().split())
            if status not in (0, 1) or "Traceback" in done.stderr:
                raise RuntimeError(f"{command} failed:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
            costs.append(Cost(seconds, kilobytes / 1024))
    return Cost(statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs))


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def row(measure: str, result: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else " (met)" if met else " (**missed**)"
    print(f"| {measure} | {result} | {target}{verdict} |", flush=True)


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| Measure | Result | Target |\n|---|---|---|", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"
