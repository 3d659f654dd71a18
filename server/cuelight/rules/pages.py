"""The manual's pages on rules, made from the rules themselves."""

import importlib

from cuelight.rules.registry import FAMILIES, all_rules


def rule_page(name: str) -> str:
    """A rule's page as Markdown. Raises KeyError for an unknown name."""
    rule = all_rules()[name]
    when = ", with `--store` only" if rule.family == "store" else ""
    return (
        f"# {name}\n\n{rule.explanation}\n\n"
        f"Family: {_family(rule.family)[0]}. Severity: {rule.severity}{when}. "
        "To change that, in `cuelight.toml`:\n\n"
        f'```toml\n[rules]\n{name} = "off"  # or "hint", "info", "warning", "error"\n```\n'
    )


def all_pages() -> dict[str, str]:
    """By file name."""
    return {"README.md": _index_page()} | {f"{name}.md": rule_page(name) for name in all_rules()}


def _index_page() -> str:
    """Every rule in a table for its family, linked to `NAME.md` beside it."""
    parts = ["# Rules by family\n\nGenerated from the rules' source by `scripts/generate_rule_pages.py`."]
    for family in FAMILIES:
        title, scope = _family(family)
        rows = [
            f"| [{rule.name}]({rule.name}.md) | {rule.severity} | {summary(rule.name)} |"
            for rule in all_rules().values()
            if rule.family == family
        ]
        parts += [f"## {title}", scope[0].upper() + scope[1:]]
        parts.append("\n".join(["| Rule | Severity | Finds |", "|---|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def summary(name: str) -> str:
    """The first paragraph of a rule's page, on one line."""
    return " ".join(all_rules()[name].explanation.split("\n\n")[0].split())


def _family(family: str) -> list[str]:
    return (importlib.import_module(f"{__package__}.{family}").__doc__ or "").split(": ", 1)
