"""Which sentence models are used, and where they come from.

Only the user's environment can change either: nothing here reads a project's files.
"""

import hashlib
import os
import re
from pathlib import Path

import platformdirs
from attrs import frozen

WEIGHTS_FILE = "model.safetensors"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@frozen
class Model:
    name: str
    megabytes: int
    fingerprint: str

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]


ENGLISH = Model("sentence-transformers/all-mpnet-base-v2", 439, "ca81742636a08dbb")
MULTILINGUAL = Model("sentence-transformers/paraphrase-multilingual-mpnet-base-v2", 1126, "c91ec31c368d5ecc")
# Documents are long and many, so they get a model that is six times faster. It also seconds ENGLISH.
PASSAGES = Model("sentence-transformers/all-MiniLM-L6-v2", 92, "4878c0aa69283bf7")
MODELS = (ENGLISH, PASSAGES, MULTILINGUAL)


@frozen
class Source:
    """The model that really serves, once CUELIGHT_MODEL has had its say."""

    name: str
    """A hub name, or a name that changes with the weights. Cached vectors are filed under it."""
    folder: str | None = None

    @property
    def label(self) -> str:
        return self.name.rpartition("/")[2].partition("@")[0]


def source_of(model: Model) -> Source:
    """CUELIGHT_MODEL names a folder of our models, or one model (a folder or a hub name) for every job."""
    chosen = os.environ.get("CUELIGHT_MODEL", "").strip()
    if not chosen or _HUB_NAME.fullmatch(chosen):
        return Source(chosen or model.name)
    folder = Path(chosen).expanduser().resolve()
    if present := [m for m in (model, *MODELS) if (folder / m.short_name).is_dir()]:
        folder /= present[0].short_name
    mark = fingerprint(folder)
    known = next((m.name for m in MODELS if m.fingerprint == mark), None)
    return Source(known or f"{folder.name}@{mark}", str(folder))


def fingerprint(folder: Path) -> str:
    """Tells weights apart from a sample of their bytes, since hashing 400 MB would slow every start."""
    digest = hashlib.sha256()
    for file in [*sorted(folder.glob("*.safetensors")), *sorted(folder.glob("*.bin"))][:1]:
        try:
            with file.open("rb") as weights:
                for eighth in range(8):
                    weights.seek(file.stat().st_size * eighth // 8)
                    digest.update(weights.read(4096))
        except OSError:
            break  # Loading the model reports it.
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    chosen = os.environ.get("CUELIGHT_CACHE_DIR")
    return Path(chosen).resolve() if chosen else platformdirs.user_cache_path("cuelight", appauthor=False)
