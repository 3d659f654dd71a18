"""One rule for each way to break a schema, so that each can be configured and explained."""

from collections.abc import Iterator

from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import CheckedFile, checked_files


@rule("unknown-property", Severity.ERROR, checked_files, general=True)
def unknown_property(file: CheckedFile) -> Iterator[Finding]:
    """A manifest has a property that its schema does not know, which makes the whole file invalid.

    The fix corrects a misspelt name, such as `conversationStarters` for `conversation_starters`, or removes
    the property. `states.disengaging`, which Microsoft's reference lists and its schemas reject, is a
    warning.
    """
    return file.findings("unknown-property")


@rule("missing-property", Severity.ERROR, checked_files)
def missing_property(file: CheckedFile) -> Iterator[Finding]:
    """A required property is absent.

    Besides what the schemas require, this covers what only Microsoft's reference does: an agent's
    `instructions`, the `models` of ScenarioModels, Dataverse's `host_name` and `table_name`, and a `part_id`
    beside each `part_type`.
    """
    return file.findings("missing-property")


@rule("conflicting-properties", Severity.ERROR, checked_files, general=True)
def conflicting_properties(file: CheckedFile) -> Iterator[Finding]:
    """An object holds two properties of which it may have only one.

    Examples are a worker's `id` and `file`, the `url` and `answers` of `editorial_answers`, and a
    `static_template` that names a `file` and also holds a card. Remove one.
    """
    return file.findings("conflicting-properties")


@rule("wrong-type", Severity.ERROR, checked_files, general=True)
def wrong_type(file: CheckedFile) -> Iterator[Finding]:
    """A value has the wrong JSON type, such as `"true"` for `true` or a string for an array.

    The fix removes the quotes from a number or a boolean.
    """
    return file.findings("wrong-type")


@rule("invalid-value", Severity.ERROR, checked_files, general=True)
def invalid_value(file: CheckedFile) -> Iterator[Finding]:
    """A value is not among the valid choices, is out of range, or has the wrong form.

    Values are checked after their placeholders are filled, and not at all while one has no value. The fix
    corrects a misspelt choice, such as `Websearch` for `WebSearch`.

    Forms that only the service checks are warnings: absolute URLs, GUIDs for SharePoint items and
    sensitivity labels, e-mail addresses for mailboxes, title ids for worker agents, the app's version and its
    domains. So is `DataExport`, which Microsoft's reference lists and its schemas reject.
    """
    return file.findings("invalid-value")


@rule("text-too-long", Severity.ERROR, checked_files, general=True)
def text_too_long(file: CheckedFile) -> Iterator[Finding]:
    """A text is longer than its limit, once its variables and included files are filled in.

    An agent's `name` takes 100 characters, its `description` 1,000, its `instructions` 8,000 and its
    disclaimer 500. The app's `name.short` takes 30, with `APP_NAME_SUFFIX` counted. For instructions that
    are too long, the service answers with a bare HTTP 400.
    """
    return file.findings("text-too-long")


@rule("wrong-item-count", Severity.ERROR, checked_files, general=True)
def wrong_item_count(file: CheckedFile) -> Iterator[Finding]:
    """An array has too many items, or is empty where it may not be.

    An agent takes up to 10 actions, 12 starters, 4 web sites, 5 Teams URLs, 5 meetings and 10 embedded
    files. Most optional arrays must be left out rather than left empty.
    """
    return file.findings("wrong-item-count")
