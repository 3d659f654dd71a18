"""Copy Microsoft's schemas from their npm package into every build, the editable one included."""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "@microsoft/app-manifest"
SCHEMAS_IN_PACKAGE = "build/json-schemas"
SCHEMAS_IN_PROJECT = "server/cuelight/spec/schemas"


class SchemaHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        pinned = json.loads((root / "package.json").read_bytes())["devDependencies"][PACKAGE]
        target = root / SCHEMAS_IN_PROJECT
        notice = credit(root, pinned)
        # The notice names the release and is written last, so it vouches for a whole copy.
        # A source distribution has one, and so builds without npm.
        if not ((target / "NOTICE").is_file() and (target / "NOTICE").read_bytes() == notice):
            schemas = installed_schemas(root, pinned) or downloaded_schemas(pinned)
            replace_files(root, target, {**schemas, "NOTICE": notice})
        build_data["artifacts"].append(f"/{SCHEMAS_IN_PROJECT}")


def credit(root: Path, pinned: str) -> bytes:
    """The npm package declares the MIT licence but has no file with its text."""
    terms = (root / "LICENSE").read_text(encoding="utf-8").split("\n\n", 2)[2]
    return (
        f"The schemas in cuelight/spec/schemas are unchanged copies from the npm package\n"
        f"{PACKAGE} {pinned}.\n\nMIT License\n\nCopyright (c) Microsoft Corporation.\n\n{terms}"
    ).encode()


def installed_schemas(root: Path, pinned: str) -> dict[str, bytes]:
    manifest = root / "node_modules" / PACKAGE / "package.json"
    if not manifest.is_file() or json.loads(manifest.read_bytes())["version"] != pinned:
        return {}
    folder = manifest.parent / SCHEMAS_IN_PACKAGE
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.json")}


def downloaded_schemas(pinned: str) -> dict[str, bytes]:
    npm = shutil.which("npm")
    if npm is None:
        raise RuntimeError(f"Building Cuelight needs npm, to fetch Microsoft's schemas from {PACKAGE}.")
    prefix = f"package/{SCHEMAS_IN_PACKAGE}/"
    with TemporaryDirectory() as folder:
        subprocess.run([npm, "pack", "--loglevel=error", f"{PACKAGE}@{pinned}"], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            return {
                member.name.removeprefix(prefix): content.read()
                for member in archive
                if member.name.startswith(prefix) and (content := archive.extractfile(member))
            }


def replace_files(root: Path, target: Path, files: dict[str, bytes]) -> None:
    """Swap each file in whole, since a server or another build may be reading the folder."""
    for path in list(target.rglob("*.json")):
        if path.relative_to(target).as_posix() not in files:
            path.unlink(missing_ok=True)
    with TemporaryDirectory(dir=root, prefix=".schemas-") as folder:
        draft = Path(folder, "draft")
        for name, content in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(target / name)
