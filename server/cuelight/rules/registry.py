"""Every rule, by name. A rule is a function from one subject to findings, and its docstring is its page."""

import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeVar

from attrs import frozen

from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Severity

Subject = TypeVar("Subject")
Check = Callable[[Subject], Iterable[Finding]]

FAMILIES: Final = (
    "files",
    "schema",
    "placeholders",
    "links",
    "agent",
    "plugin",
    "openapi",
    "responses",
    "mcp",
    "localization",
    "package",
    "extensions",
    "configuration",
    "routing",
    "store",
)


@frozen(eq=False)
class Rule:
    name: str
    severity: Severity
    """The highest that it gives."""
    family: str
    explanation: str
    each: Callable[[Project], Iterable[Any]] | None = None
    """Its subjects. None when its findings are made elsewhere."""
    check: Check[Any] | None = None
    general: bool = False
    """It gives way to another rule's finding on the same token."""


_rules: dict[str, Rule] = {}


def rule(
    name: str, severity: Severity, each: Callable[[Project], Iterable[Subject]], *, general: bool = False
) -> Callable[[Check[Subject]], Check[Subject]]:
    """Registers a check. Its findings are kept while the subject lives, so it must look at nothing else."""

    def register(check: Check[Subject]) -> Check[Subject]:
        family = check.__module__.split(".")[-2]
        _rules[name] = Rule(name, severity, family, inspect.getdoc(check) or "", each, check, general)
        return check

    return register


def declare(name: str, severity: Severity, family: str, explanation: str) -> None:
    """Registers the name and page of findings that no check makes."""
    _rules[name] = Rule(name, severity, family, inspect.cleandoc(explanation))


@cache
def all_rules() -> Mapping[str, Rule]:
    for family in FAMILIES:
        for path in Path(__file__).with_name(family).glob("[!_]*.py"):
            importlib.import_module(f"{__package__}.{family}.{path.stem}")
    return dict(sorted(_rules.items()))
