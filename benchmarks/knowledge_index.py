"""Times indexing and searching at 100 and 1,000 generated documents, against a function's turn.

python benchmarks/knowledge_index.py
"""

import asyncio
import os
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.matching.models import PASSAGES
from cuelight.preview.conversation import Conversation
from cuelight.project.model import Project
from cuelight.project.workspace import load_project

EXAMPLES = Path(__file__).parents[1] / "examples"
TURNS = 30
THINGS = ["boiler", "crane", "scanner", "turbine", "kiln", "pump", "drone", "lathe", "freezer", "conveyor"]
TOWNS = ["Ghent", "Porto", "Leeds", "Turku", "Graz", "Lyon", "Cork", "Brno", "Malmo", "Bari"]
EVENTS = ["was inspected", "broke down", "was repainted", "got new bearings", "was moved", "passed its audit"]


def document(number: int, chance: random.Random) -> str:
    sections = [
        f"## {thing.title()}\n\nThe {thing} in {chance.choice(TOWNS)} {chance.choice(EVENTS)} in week "
        f"{chance.randint(1, 52)}. The work took {chance.randint(2, 90)} hours "
        f"and cost {chance.randint(100, 9999)} euros."
        for thing in chance.sample(THINGS, 3)
    ]
    return "\n\n".join([f"# Site report {number}", *sections])


def generated(root: Path, count: int, chance: random.Random) -> Project:
    shutil.copytree(EXAMPLES / "handbook", root)
    (root / "reports").mkdir()
    for number in range(count):
        (root / "reports" / f"{number}.md").write_text(document(number, chance))
    (root / "cuelight.toml").write_text('[knowledge.OneDriveAndSharePoint]\nfolder = "reports"\n')
    return load_project(root)


def seconds_to_index(knowledge: LocalKnowledge, project: Project) -> float:
    started = time.perf_counter()
    knowledge.index(project)
    return time.perf_counter() - started


async def measure(root: Path, count: int, matcher: Matcher) -> None:
    chance = random.Random(count)
    project, toolshop = generated(root, count, chance), load_project(EXAMPLES / "toolshop")
    assert project.agent
    first = seconds_to_index(LocalKnowledge(matcher), project)
    knowledge = LocalKnowledge(matcher)
    cached = seconds_to_index(knowledge, project)
    (root / "reports" / "0.md").write_text(document(0, chance))
    changed = seconds_to_index(knowledge, project)

    # Every prompt is new, so that each pays for its own vector. They alternate, to share any noise.
    searches, knowledge_turns, function_turns = [], [], []
    for number in range(count, count + TURNS):
        question = (
            f"Which report says that the {chance.choice(THINGS)} in {chance.choice(TOWNS)} cost {number}"
        )
        started = time.perf_counter()
        use = knowledge.search(project, project.agent.capabilities[1], question)
        searched = time.perf_counter()
        answer = await Conversation(matcher, knowledge).ask(project, f"{question} euros?")
        answered = time.perf_counter()
        call = await Conversation(matcher, knowledge).ask(toolshop, f"Show the details of tool {number}")
        function_turns.append(time.perf_counter() - answered)
        searches.append(searched - started)
        knowledge_turns.append(answered - searched)
        if not (use.results and answer.citations and call.executions):
            raise RuntimeError("A turn that was timed did not do its work.")
    search, whole, function = (
        statistics.median(t) * 1000 for t in (searches, knowledge_turns, function_turns)
    )
    print(
        f"| {count:,} | {first:.1f} s | {cached:.2f} s | {changed:.2f} s | {search:.0f} ms | {whole:.0f} ms "
        f"| {function:.0f} ms | {search / function:.2f} |",
        flush=True,
    )


def main() -> None:
    print(
        "| Documents | First index | From the cache | One file changed | Search "
        "| Its whole turn | A function's turn | Search / function's turn |"
    )
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUELIGHT_CACHE_DIR"] = str(Path(scratch, "cache"))
        with Encoder() as encoder:
            encoder.load()
            encoder.load(PASSAGES)
            for count in (100, 1000):
                asyncio.run(measure(Path(scratch, str(count)), count, Matcher(encoder)))


if __name__ == "__main__":
    main()
