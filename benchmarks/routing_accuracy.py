"""How often the right function, or none, is selected for public agents that the matcher was not made with.

    python benchmarks/routing_accuracy.py FOLDER

FOLDER holds the agents that routing/held-out.jsonl names. The prompts are model-written and model-labelled.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

ROWS = Path(__file__).parent / "routing" / "held-out.jsonl"


def marks(expected: list[str], turn: dict[str, Any]) -> dict[str, bool]:
    if not expected:
        return {"none": not turn["selected"]}
    looked_at = {
        "matched": turn["matched"][:5],
        "first": turn["ranking"][:1],
        "selected": turn["selected"][:1],
    }
    return {
        name: any(entry["function"] in expected for entry in entries) for name, entries in looked_at.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", type=Path)
    agents = parser.parse_args().agents
    rows = [json.loads(line) for line in ROWS.read_text(encoding="utf-8").splitlines()]
    batch = "\n".join(
        json.dumps({"agent": str(agents / row["agent"]), "prompt": row["prompt"]}) for row in rows
    )
    command = [sys.executable, "-m", "cuelight", "ask", "--batch", "-"]
    output = subprocess.check_output(command, input=batch.encode())
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row, turn in zip(rows, map(json.loads, output.splitlines()), strict=True):
        if "error" in turn:
            sys.exit(turn["error"])
        groups = ["English" if row["language"] == "en" else "Spanish, French and German"]
        for group in groups + ["English originals of the translations"] * row.get("translated", False):
            for measure, right in marks(row["expected"], turn).items():
                results[group][measure].append(right)
    for group, measures in results.items():
        print(f"{group}:", ", ".join(f"{name} {fmean(m):.1%} of {len(m)}" for name, m in measures.items()))


if __name__ == "__main__":
    main()
