"""The private Python environment, which survives updates so that PyTorch is fetched only once."""

import shutil
import sys
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from processes import answer, run_step
from report import Failure, emit

CONSTRAINTS = Path(__file__).with_name("constraints.txt")


@dataclass(frozen=True)
class Source:
    """Where pip looks for packages."""

    description: str
    options: tuple[str, ...] = ()


def folder_source(folder: str) -> Source:
    if not Path(folder).is_dir():
        raise Failure("package", f"The folder {folder} does not exist.")
    return Source(f"the folder {folder}", ("--no-index", "--find-links", folder))


@dataclass(frozen=True)
class Environment:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def stamp(self) -> Path:
        """Holds the wheel's digest, and is written only once the server is whole."""
        return self.folder / "cuelight.stamp"

    def holds(self, digest: str) -> bool:
        # The Python that it was made from may have been upgraded or removed since.
        stamped = self.stamp.is_file() and self.stamp.read_bytes() == digest.encode()
        return stamped and answer(self.python, "-c", "import cuelight") is not None

    def remove(self) -> None:
        self.stamp.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def prepare(self) -> None:
        """Leaves an environment that pip can add to, whatever state an earlier attempt left."""
        if self.folder.exists():
            self.forget_partial_packages()
            if answer(self.python, "-m", "pip", "install", "--help") is not None:
                return
        if not (find_spec("venv") and find_spec("ensurepip")):
            raise Failure("python", "It has no venv module; on Debian and Ubuntu, install python3-venv.")
        emit(progress="Creating a private Python environment")
        self.remove()
        # Run as one step, venv would hide why ensurepip failed.
        run_step(Path(sys.executable), "-m", "venv", "--without-pip", str(self.folder))
        # Its child would carry on without it, outside the lock. It ends within seconds.
        run_step(self.python, "-m", "ensurepip", stoppable=False)

    def forget_partial_packages(self) -> None:
        """pip takes any package with metadata for whole, even one that it was stopped from finishing."""
        packages = "Lib/site-packages" if sys.platform == "win32" else "lib/*/site-packages"
        for folder in list(self.folder.glob(f"{packages}/*.dist-info")):
            if not _is_whole(folder):
                emit(log=f"{folder.stem} is incomplete, and will be installed again.")
                shutil.rmtree(folder)

    def install(self, source: Source, *arguments: str) -> None:
        options = ["--no-input", "--prefer-binary", "--disable-pip-version-check"]
        # Compiling doubles the time, mostly for modules that are never imported.
        options += ["--no-compile"]
        # The user's pip settings say where packages come from, but not where these go.
        options += ["--no-user", "--target=", f"--prefix={self.folder}", "--no-warn-script-location"]
        # pip would split a path at its spaces if it handed it on to a build.
        options += ["--constraint", CONSTRAINTS.as_uri(), *source.options]
        run_step(self.python, "-m", "pip", "install", *options, *arguments, source=source.description)


def _is_whole(dist_info: Path) -> bool:
    distribution = metadata.PathDistribution(dist_info)
    # pip writes INSTALLER after the package's own files, and then lists it in RECORD.
    rows = (distribution.read_text("RECORD") or "").splitlines()
    files = [row.rsplit(",", 2)[0].strip('"') for row in rows]
    return f"{dist_info.name}/INSTALLER" in files and all(
        file.endswith(".pyc") or (dist_info.parent / file).exists() for file in files
    )
