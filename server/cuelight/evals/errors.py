"""How routing tests say that they could not be run or saved."""

from cuelight.syntax.tree import Document, Problem


class SuiteError(Exception):
    """The message is a plain sentence for the user."""


def first_mistake(suite: Document) -> Problem | None:
    """A tree recovered from broken JSON, or with a key given twice, may have lost tests."""
    repeats = (Problem(key.again, f'"{key.name}" is given twice.') for key in suite.duplicates)
    return next(iter([*suite.problems, *repeats]), None)
