from collections.abc import Iterator

from cuelight.rules.finding import Finding, Fix, Severity
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import CheckedFile, checked_files
from cuelight.rules.schema.versions import upgrade
from cuelight.rules.wording import key_of
from cuelight.spec.catalog import Kind, schema_for
from cuelight.syntax.edits import rename_key

_FIRST_WITH_AGENTS = "1.19"


@rule("retired-key", Severity.ERROR, checked_files)
def retired_key(file: CheckedFile) -> Iterator[Finding]:
    """An app manifest uses `copilotExtensions`, which no current schema has.

    `copilotExtensions.declarativeCopilots` became `copilotAgents.declarativeAgents` in manifest 1.19. The
    fix renames both keys, and raises an older version. Plugins that stood alone under `plugins` have no
    successor: they run only as actions of a declarative agent.
    """
    old = file.root["copilotExtensions"]
    if file.kind is not Kind.MANIFEST or not old:
        return
    message = '"copilotExtensions" is retired. Agents are now listed in "copilotAgents.declarativeAgents".'
    if old["plugins"]:
        message += " A plugin runs only as an action of such an agent."
    if file.root["copilotAgents"] or [*old.members] not in (["declarativeCopilots"], ["declarativeAgents"]):
        yield Finding(key_of(old), message)
        return
    edits = [
        rename_key(old, "copilotAgents"),
        rename_key(next(iter(old.members.values())), "declarativeAgents"),
    ]
    is_too_old = "copilotAgents" not in schema_for(file.kind, file.version)["properties"]
    raised = upgrade(file, _FIRST_WITH_AGENTS) if is_too_old and file.version_node else ()
    edits += [edit for fix in raised for edit in fix.edits]
    fix = Fix('Move to "copilotAgents"', tuple(edits), all(fix.safe for fix in raised))
    yield Finding(key_of(old), message, fixes=(fix,))
