"""Microsoft's `atk validate`, the peer that the targets are stated against."""

import os
import shutil
import subprocess
from pathlib import Path

from benchmarks.measure import Cost, process_cost

PACKAGE, VERSION = "@microsoft/m365agentstoolkit-cli", "1.1.17"
_HOME = Path(__file__).parents[1] / "node_modules/.cache" / f"atk-{VERSION}"

_TOOLKIT_FILE = """\
version: v1.9
environmentFolderPath: ./env
"""


def peer_cost(project: Path, scratch: Path) -> Cost:
    """On a copy of the project, and only without a network: it calls out even with telemetry off."""
    script = _HOME / "node_modules" / PACKAGE / "cli.js"
    if not script.exists():
        _HOME.mkdir(parents=True, exist_ok=True)
        install = [
            "npm",
            "install",
            "--prefix",
            _HOME,
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--silent",
        ]
        subprocess.run([*install, f"{PACKAGE}@{VERSION}"], check=True)
    copy = shutil.copytree(project, scratch / "peer")
    (copy / "m365agents.yml").write_text(_TOOLKIT_FILE)
    isolated = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    command = [
        *isolated,
        "node",
        script,
        "validate",
        "--env",
        "dev",
        "--interactive",
        "false",
        "--telemetry",
        "false",
    ]
    environment = os.environ | {"HOME": str(scratch / "peer home")}
    # This first run warms the disk's cache, and shows that the peer really validates the project.
    subprocess.run(command, cwd=copy, env=environment, check=True, capture_output=True)
    return process_cost(command, cwd=copy, env=environment)
