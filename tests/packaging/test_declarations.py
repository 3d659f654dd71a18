"""The manifests agree with the code. These are quick, and run with the other tests."""

import json
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import cuelight

ROOT = Path(__file__).parents[2]
MANIFEST = json.loads((ROOT / "package.json").read_bytes())
# These arrive with sentence-transformers, in the second stage of the extension's installation.
MODEL_LIBRARIES = {"huggingface_hub", "numpy", "torch", "transformers"}


def test_the_server_declares_what_it_imports_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    graph = grimp.build_graph("cuelight", include_external_packages=True, cache_dir=None)
    imported = {module.partition(".")[0] for module in graph.modules}
    outside = imported - sys.stdlib_module_names - MODEL_LIBRARIES - {"cuelight"}
    providers = metadata.packages_distributions()
    assert {canonicalize_name(providers[module][0]) for module in outside} == declared


def test_the_extension_and_the_server_have_one_version():
    assert MANIFEST["version"] == cuelight.__version__
