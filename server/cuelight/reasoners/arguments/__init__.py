"""Fills a function's arguments from a prompt, by its JSON schema and without a model."""

from cuelight.reasoners.arguments.filling import fill_arguments
from cuelight.reasoners.arguments.words import read_prompt

__all__ = ["fill_arguments", "warm_up"]


def warm_up() -> None:
    """Load the locale data, so that the first prompt does not wait for it."""
    read_prompt("today")
