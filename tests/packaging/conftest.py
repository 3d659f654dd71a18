import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def offline_folder():
    """The wheels and models that the manual has people gather for a closed network."""
    done = subprocess.run(
        ["node", "scripts/offline.mjs"], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True
    )
    return Path(done.stdout.splitlines()[-1])


@pytest.fixture
def no_pip_settings(monkeypatch):
    """pip reaches only what the test gives it."""
    for name in list(os.environ):
        if name.startswith("PIP_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)


@pytest.fixture(scope="session")
def copy_source():
    """Copies what a build needs, without the schemas, as a fresh clone would have it."""

    def copy(target):
        ignored = shutil.ignore_patterns("__pycache__", "schemas")
        shutil.copytree(ROOT / "server", target / "server", ignore=ignored)
        for name in (
            "pyproject.toml",
            "hatch_build.py",
            "package.json",
            "README.md",
            "LICENSE",
            ".gitignore",
        ):
            shutil.copy(ROOT / name, target)
        return target

    return copy


@pytest.fixture(scope="session")
def build():
    def build(source, kind, folder):
        command = [sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", folder]
        subprocess.run(command, cwd=source, check=True)
        return next(folder.glob("cuelight-*"))

    return build
