"""How often a paraphrased question finds its passage, and an unanswerable one finds nothing.

    python benchmarks/knowledge_retrieval.py [--part tuning|held-out|held-out-2] [--misses] [--small-model]

Each part's questions are about the documents in the folder of its name, which are searched as one source.
The tuning part also has the documents of examples/handbook.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from cuelight.knowledge import corpus
from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.project.model import Project
from cuelight.project.workspace import load_project

DATA = Path(__file__).parent / "knowledge"
HANDBOOK = Path(__file__).parents[1] / "examples" / "handbook"


def one_source(root: Path, part: str) -> Project:
    shutil.copytree(HANDBOOK, root)
    shutil.copytree(DATA / part, root / "source")
    if part == "tuning":
        for folder in (root / "knowledge", root / "appPackage" / "documents"):
            shutil.copytree(folder, root / "source", dirs_exist_ok=True)
    (root / "cuelight.toml").write_text('[knowledge.OneDriveAndSharePoint]\nfolder = "source"\n')
    return load_project(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--part", choices=["tuning", "held-out", "held-out-2"], default="held-out")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--small-model", action="store_true", help="use the model that large sources get")
    args = parser.parse_args()
    if args.small_model:
        corpus.LARGER_MODEL_CHARACTERS = 0
    rows = [json.loads(line) for line in (DATA / "questions.jsonl").read_text(encoding="utf-8").splitlines()]
    marks: dict[str, list[bool]] = {}
    with tempfile.TemporaryDirectory() as scratch, Encoder() as encoder:
        project = one_source(Path(scratch, "agent"), args.part)
        assert project.agent
        source = next(c for c in project.agent.capabilities if c.name == "OneDriveAndSharePoint")
        knowledge = LocalKnowledge(Matcher(encoder))
        for row in (row for row in rows if row["part"] == args.part):
            use = knowledge.search(project, source, row["question"])
            if row["passage_has"]:
                found = [row["passage_has"] in passage.text for passage in use.results]
                verdicts = {"in the top three": any(found[:3]), "first": any(found[:1])}
            else:
                verdicts = {"nothing found, rightly": not use.results}
            for measure, right in verdicts.items():
                marks.setdefault(f"{row['part']}, {measure}", []).append(right)
            if args.misses and not all(verdicts.values()):
                best = [(passage.score, passage.text[:30]) for passage in use.results[:3]]
                print(f"{row['question']!r}: due {row['passage_has']!r}, got {best or use.log[-2]}")
    for group, results in sorted(marks.items()):
        print(f"{group:36} {sum(results) / len(results):.0%} ({sum(results)} of {len(results)})")


if __name__ == "__main__":
    main()
