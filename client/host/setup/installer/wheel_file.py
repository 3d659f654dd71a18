"""The server's wheel, which lies beside this file."""

import hashlib
import zipfile
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path

MODEL_LIBRARY = "sentence-transformers"


@dataclass(frozen=True)
class Wheel:
    path: Path
    version: str
    digest: str
    light_requirements: tuple[str, ...]
    """All that diagnostics and a lexical preview need."""
    model_requirements: tuple[str, ...]


def bundled_wheel() -> Wheel:
    (path,) = Path(__file__).parent.glob("cuelight-*.whl")
    with zipfile.ZipFile(path) as archive:
        name = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        metadata = message_from_bytes(archive.read(name))
    version = metadata["Version"]
    required = [line for line in metadata.get_all("Requires-Dist", []) if "extra ==" not in line]
    heavy = [line for line in required if line.startswith(MODEL_LIBRARY)]
    light = [line for line in required if line not in heavy]
    return Wheel(path, version, hashlib.sha256(path.read_bytes()).hexdigest(), tuple(light), tuple(heavy))
