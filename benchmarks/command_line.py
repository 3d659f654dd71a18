"""Whole processes, as a terminal or a CI job runs them."""

import json
import sys
from pathlib import Path

from benchmarks import generated
from benchmarks.measure import Cost, heading, ms, process_cost, row
from support.projects import write_files

CUELIGHT = Path(sys.executable).with_name("cuelight")


def check(projects: dict[str, Path], tenths: dict[str, Path], peer: Cost) -> None:
    """`tenths` has, for some of the projects, one a tenth of the size."""
    heading("`cuelight check`")
    for name, root in projects.items():
        cost = process_cost([CUELIGHT, "check", root], runs=3 if name in tenths else 9)
        result = f"{ms(cost.seconds)}, {cost.megabytes:.0f} MB"
        if name in tenths:
            tenth = process_cost([CUELIGHT, "check", tenths[name]], runs=3)
            time, memory = cost.seconds / tenth.seconds, cost.megabytes / tenth.megabytes
            row(
                name,
                f"{result}: {time:.1f} and {memory:.1f} times a tenth of it",
                "12 times",
                max(time, memory) <= 12,
            )
        else:
            time, memory = peer.seconds / cost.seconds, peer.megabytes / cost.megabytes
            versus = f"{time:.1f} times faster than the peer, in 1/{memory:.1f} of its memory"
            row(name, f"{result}: {versus}", "10 times, 1/5", time >= 10 and memory >= 5)


def turns(root: Path, scratch: Path, seed: int) -> None:
    heading("`cuelight ask` and `cuelight test`, 50 functions")
    first, second = generated.prompts(2, seed)
    process_cost([CUELIGHT, "ask", root, first], runs=1)
    row(
        "`ask`, a new prompt: loads the model",
        ms(process_cost([CUELIGHT, "ask", root, second], runs=1).seconds),
    )
    row("`ask`, a prompt seen before", ms(process_cost([CUELIGHT, "ask", root, second]).seconds))

    batch = scratch / "batch.jsonl"
    rows = (json.dumps({"agent": str(root), "prompt": prompt}) for prompt in generated.prompts(500, seed + 1))
    batch.write_text("\n".join(rows))
    row(
        "`ask --batch`, 500 new prompts",
        ms(process_cost([CUELIGHT, "ask", "--batch", batch], runs=1).seconds),
    )

    prompts = generated.prompts(500, seed + 2)
    items = [{"prompt": prompt, "extensions": {"cuelight": {"functions": []}}} for prompt in prompts]
    write_files(root, {"evals/evals.json": {"schemaVersion": "1.2.0", "items": items}})
    cold = process_cost([CUELIGHT, "test", root], runs=1).seconds
    batch.write_text("\n".join(prompts))
    bare = process_cost(
        [sys.executable, Path(__file__).with_name("bare_model.py"), "batch", batch], runs=1
    ).seconds
    result = f"{ms(cold)}: {cold / bare:.2f} times the model's start-up and batch encoding ({ms(bare)})"
    row("`test`, 500 new prompts", result, "1.5 times", cold <= 1.5 * bare)
    row("`test`, unchanged", ms(process_cost([CUELIGHT, "test", root], runs=3).seconds))
    (root / "evals/evals.json").unlink()
