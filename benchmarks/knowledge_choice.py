"""How often the right capability, or none, is chosen for real agents.

    python benchmarks/knowledge_choice.py FOLDER [--part tuning|held-out] [--misses]

FOLDER holds the agents that knowledge/choices.jsonl names. A choice is right when all that is chosen is
among a row's `capabilities`, something is chosen if any are listed, and no function that is due is dropped.
"""

import argparse
import json
from functools import cache
from pathlib import Path

from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.project.workspace import load_project

ROWS = Path(__file__).parent / "knowledge" / "choices.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out"])
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    rows = [json.loads(line) for line in ROWS.read_text(encoding="utf-8").splitlines()]
    project_named = cache(lambda name: load_project(args.agents / name))
    marks: dict[str, list[bool]] = {}
    with Encoder() as encoder:
        matcher = Matcher(encoder)
        knowledge = LocalKnowledge(matcher)
        for row in (row for row in rows if args.part in (None, row["part"])):
            project = project_named(row["agent"])
            assert project.agent
            match = matcher.match(project.agent, row["prompt"], wait=True)
            choice = knowledge.choose(project, match)
            chosen, due = {capability.name for capability in choice.capabilities}, set(row["capabilities"])
            right = chosen <= due and bool(chosen) == bool(due)
            right &= choice.keeps_function or not row.get("function")
            kind = "a capability" if due else "a function" if row.get("function") else "neither"
            for group in (row["part"], f"{row['part']}, {kind} due"):
                marks.setdefault(group, []).append(right)
            if args.misses and not right:
                print(f"{row['agent']}: {row['prompt']!r}")
                print(f"    due {sorted(due)}, chose {sorted(chosen)}. {choice.reason}")
    for group, results in sorted(marks.items()):
        print(f"{group:30} {sum(results) / len(results):.0%} ({sum(results)} of {len(results)})")


if __name__ == "__main__":
    main()
