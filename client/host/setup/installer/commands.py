"""The installer's commands. Each can be run again, after any failure, and takes up what is left."""

import argparse
import json
import os
import shutil
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from diagnosis import diagnose
from environment import Environment, Source, folder_source
from processes import answer, exclusively, run_step, stop_when_input_closes
from report import Failure, emit
from wheel_file import MODEL_LIBRARY, Wheel, bundled_wheel

# sentence-transformers with a CPU build of PyTorch, on Linux x86-64, where they are largest.
LIBRARY_DOWNLOAD_MEGABYTES = 300
LIBRARY_DISK_MEGABYTES = 1100
_DOWNLOAD = ("-m", "cuelight.matching.download")


@dataclass
class Options:
    command: str
    storage: Path
    reuse: bool
    fresh: bool
    package_folder: str
    torch_index: str

    @property
    def environment(self) -> Environment:
        return Environment(self.storage.absolute() / "env")

    @property
    def source(self) -> Source:
        return folder_source(self.package_folder) if self.package_folder else Source("the package index")

    @property
    def is_private(self) -> bool:
        """Whether the installer is run by the private environment. Nothing is installed into any other."""
        return Path(sys.prefix).resolve() == self.environment.folder.resolve()


def install_server(options: Options, wheel: Wheel) -> dict[str, object]:
    if options.reuse and _installed_version("cuelight") == wheel.version:
        return {"python": sys.executable, "private": False}
    environment = options.environment
    # A window that finds the server whole must not wait while another installs the model.
    if options.fresh or not environment.holds(wheel.digest):
        with exclusively(options.storage):
            if options.fresh:
                environment.remove()
            if not environment.holds(wheel.digest):
                source = options.source
                environment.stamp.unlink(missing_ok=True)
                environment.prepare()
                emit(progress="Installing the server")
                environment.install(source, *wheel.light_requirements)
                environment.install(source, "--no-deps", "--force-reinstall", str(wheel.path))
                environment.stamp.write_bytes(wheel.digest.encode())
    return {"python": str(environment.python), "private": True}


def model_size(options: Options, wheel: Wheel) -> dict[str, object]:
    """What installing the model would take. This and install_model are run by the server's Python."""
    status = answer(Path(sys.executable), *_DOWNLOAD, "--status")
    if status is None:
        raise Failure("other", "The server could not say which models it has.")
    absent = [model for model in json.loads(status) if not model["present"]]
    folder = os.environ.get("CUELIGHT_MODEL", "")
    if absent and Path(folder).is_absolute():
        raise Failure("model-folder", f"There is no model in {folder}.")
    libraries = _lacks_libraries(options, wheel)
    if libraries and not options.is_private:
        raise Failure("other", f"{sys.executable} has no {MODEL_LIBRARY}. Install it there with pip.")
    models = sum(model["megabytes"] or 0 for model in absent)
    return {
        "needed": libraries or bool(absent),
        "downloadMegabytes": models + libraries * LIBRARY_DOWNLOAD_MEGABYTES,
        "diskMegabytes": models + libraries * LIBRARY_DISK_MEGABYTES,
    }


def install_model(options: Options, wheel: Wheel) -> dict[str, object]:
    with exclusively(options.storage):
        if options.is_private and _lacks_libraries(options, wheel):
            _install_libraries(options, wheel)
        emit(progress="Fetching the model")
        run_step(Path(sys.executable), *_DOWNLOAD, source="huggingface.co")
    return {}


def _install_libraries(options: Options, wheel: Wheel) -> None:
    environment = options.environment
    environment.prepare()
    lacks_torch = _installed_version("torch") is None
    free = shutil.disk_usage(options.storage).free // 10**6
    if lacks_torch and free < LIBRARY_DISK_MEGABYTES:
        message = f"Its libraries need {LIBRARY_DISK_MEGABYTES} MB, and the disk has {free} MB free."
        raise Failure("disk", f"{message} Free some space, then retry.")
    if lacks_torch and (source := _cpu_torch_source(options)):
        emit(progress="Installing PyTorch")
        environment.install(source, "--no-deps", "torch")
    emit(progress=f"Installing {MODEL_LIBRARY}")
    environment.install(options.source, *wheel.model_requirements)
    _libraries_stamp(options).write_bytes(repr(wheel.model_requirements).encode())


def _cpu_torch_source(options: Options) -> Source | None:
    """The usual index's Linux build brings several GB of GPU libraries. Other systems' builds do not."""
    index = options.torch_index
    if sys.platform != "linux" or not index:
        return None
    if "://" not in index:
        return folder_source(index)
    # Someone who installs from a folder reaches no index.
    return None if options.package_folder else Source(f"PyTorch's index, {index}", ("--index-url", index))


def _libraries_stamp(options: Options) -> Path:
    return options.environment.folder / "libraries.stamp"


def _lacks_libraries(options: Options, wheel: Wheel) -> bool:
    if not options.is_private:
        return _installed_version(MODEL_LIBRARY) is None
    stamp = _libraries_stamp(options)
    return not stamp.is_file() or stamp.read_bytes() != repr(wheel.model_requirements).encode()


def _installed_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def main() -> int:
    commands = {"server": install_server, "model-size": model_size, "model": install_model}
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=commands)
    parser.add_argument("storage", type=Path)
    parser.add_argument("--reuse", action="store_true", help="use this Python if it has this version")
    parser.add_argument("--fresh", action="store_true", help="remove the private environment first")
    parser.add_argument("--package-folder", default="")
    parser.add_argument("--torch-index", default="")
    options = Options(**vars(parser.parse_args()))
    stop_when_input_closes()
    try:
        try:
            options.storage.mkdir(parents=True, exist_ok=True)
            emit(result=commands[options.command](options, bundled_wheel()))
        except OSError as error:
            raise diagnose(str(error), "its source") from error
    except Failure as failure:
        emit(failure=failure.kind, message=str(failure))
        return 1
    return 0
