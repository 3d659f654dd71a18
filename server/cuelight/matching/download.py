"""Fetches the sentence models: `python -m cuelight.matching.download --help`."""

import argparse
import importlib.util
import json
import os
import shutil
import sys
from pathlib import Path

from cuelight.matching.encoder import Encoder
from cuelight.matching.models import ENGLISH, MODELS, MULTILINGUAL, WEIGHTS_FILE, Model, Source, source_of

# Model repositories also hold the same weights in several other formats.
_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_OTHER_FORMATS = ["onnx/*", "openvino/*"]


def local_folder(source: Source) -> Path | None:
    """Where the model lies, if it is on this machine. Never touches the network."""
    if source.folder:
        return Path(source.folder)
    if not importlib.util.find_spec("huggingface_hub"):
        return None  # The editor asks for sizes before it installs anything heavy.
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(source.name, WEIGHTS_FILE)
    return Path(weights).parent if isinstance(weights, str) else None


def fetch(source: Source) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    # The weights come last, so that their presence marks a whole download.
    for patterns in (_SMALL_FILES, ["*" + WEIGHTS_FILE]):
        folder = Path(snapshot_download(source.name, allow_patterns=patterns, ignore_patterns=_OTHER_FORMATS))
    if not (folder / WEIGHTS_FILE).exists():
        raise FileNotFoundError(f"{source.name} has no {WEIGHTS_FILE}")
    return folder


def _status(model: Model, source: Source) -> dict[str, object]:
    folder = local_folder(source)
    return {
        "name": source.name,
        "megabytes": model.megabytes if source.name == model.name else None,
        "present": folder is not None and (folder / "config.json").exists(),
    }


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m cuelight.matching.download")
    parser.description = "Download the sentence models that Cuelight matches with."
    parser.add_argument("--status", action="store_true", help="print each model's size and presence as JSON")
    parser.add_argument("--to", type=Path, metavar="FOLDER", help="also copy them here, for CUELIGHT_MODEL")
    parser.add_argument("--verify", action="store_true", help="also load each one, which takes seconds")
    options = parser.parse_args(arguments)
    sources = {source_of(model): model for model in MODELS}
    if options.status:
        print(json.dumps([_status(model, source) for source, model in sources.items()]))
        return 0
    with Encoder(download=False) as encoder:
        return _provide(sources, options, encoder)


def _provide(sources: dict[Source, Model], options: argparse.Namespace, encoder: Encoder) -> int:
    for number, (source, model) in enumerate(sources.items(), 1):
        print(f"Model {number} of {len(sources)}: {source.label}", flush=True)
        try:
            folder = local_folder(source) or fetch(source)
            if not (folder / "config.json").exists():
                raise FileNotFoundError(f"{folder} holds no model.")
            if options.verify:
                encoder.load(model)
            if options.to:
                shutil.copytree(folder, options.to / source.label, dirs_exist_ok=True)
        except Exception as error:  # The hub's client raises many kinds.
            print(
                f"Could not get {source.label} ({type(error).__name__}): {first_line(error)}", file=sys.stderr
            )
            if source != source_of(MULTILINGUAL) or source == source_of(ENGLISH):
                return 1
            print("Prompts in English do not need it. Run this again to retry.", file=sys.stderr)
    return 0


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


if __name__ == "__main__":
    sys.exit(main())
