from collections.abc import Iterator

from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import CheckedFile, checked_files
from cuelight.rules.schema.explanations import node_at
from cuelight.rules.wording import opening_of


@rule("inline-plugin", Severity.ERROR, checked_files)
def inline_plugin(file: CheckedFile) -> Iterator[Finding]:
    """A plugin is written inside `actions`, instead of in a file of its own.

    Microsoft's reference for version 1.8 shows this form, but the schema rejects it and packaging fails.
    """
    for path in file.inline_plugins:
        message = (
            'An action holds only "id" and "file". Move this plugin to a file of its own, and name that.'
        )
        yield Finding(opening_of(node_at(file.root, path)), message)
