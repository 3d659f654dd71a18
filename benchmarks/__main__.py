"""Prints the tables of docs/benchmarks.md. It needs Linux, because the peer must run without a network."""

import argparse
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

# The benchmarks drive the server with the tests' own small editor.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from benchmarks import command_line, generated, language_server
from benchmarks.measure import ms
from benchmarks.peer import VERSION, peer_cost
from support.projects import write_project

PARTS = ("check", "editing", "previewing", "turns")

parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
parser.add_argument("projects", nargs="*", type=Path, help="real projects to time as well")
parser.add_argument("--only", choices=PARTS, action="append", help="run this part alone; may be repeated")
parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="for the generated projects")
arguments = parser.parse_args()
if not shutil.which("unshare"):
    parser.error("the peer runs only without a network, which needs Linux's unshare")

with tempfile.TemporaryDirectory() as folder:
    scratch, seed, parts = Path(folder), arguments.seed, arguments.only or PARTS
    os.environ["CUELIGHT_CACHE_DIR"] = str(scratch / "cache")
    makers = {
        "10 actions, 500 functions": lambda root, tenths: generated.many_functions(
            root, tenths, 50 * tenths, seed
        ),
        "5 MB specification": lambda root, tenths: generated.large_specification(root, tenths / 2, seed),
        "100 projects": lambda root, tenths: generated.many_projects(root, 10 * tenths, seed),
    }
    tenths = {name: make(scratch / f"tenth of {name}", 1) for name, make in makers.items()}
    projects = {"small agent": write_project(scratch / "small")}
    projects |= {path.resolve().name: path.resolve() for path in arguments.projects}
    projects |= {name: make(scratch / name, 10) for name, make in makers.items()}
    fifty = tenths["10 actions, 500 functions"]

    peer = peer_cost(projects["small agent"], scratch)
    print(f"Seed {seed}. The peer, atk validate {VERSION}: {ms(peer.seconds)}, {peer.megabytes:.0f} MB.")
    if "check" in parts:
        command_line.check(projects, tenths, peer)
    if "editing" in parts:
        language_server.editing(projects, set(makers), peer)
    if "previewing" in parts:
        language_server.previewing(fifty, scratch, seed, peer)
    if "turns" in parts:
        command_line.turns(fifty, scratch, seed)
