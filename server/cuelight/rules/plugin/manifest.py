"""The plugin as a whole."""

from collections.abc import Iterator

from cuelight.project.model import Action, Project
from cuelight.rules.finding import Finding, Fix, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import plugin_actions, plugin_manifests, plugin_root, projects, select
from cuelight.rules.wording import key_of, lacks, quoted, respell_value
from cuelight.spec import limits
from cuelight.spec.catalog import version_number
from cuelight.syntax.tree import Document


@rule("underscore-in-namespace", Severity.WARNING, plugin_manifests)
def underscore_in_namespace(plugin: Document) -> Iterator[Finding]:
    """A plugin's `namespace` has an underscore, which the toolkit deletes when it packages the plugin.

    From v2.4 the schema rejects it, and this is a warning; before that, a notice. The fix deletes it here
    too.
    """
    node = plugin.root["namespace"]
    packaged = node.text.replace("_", "")
    if packaged == node.text or not (packaged.isascii() and packaged.replace("-", "").isalnum()):
        return
    is_rejected = (version_number(plugin.root["schema_version"].text) or (0, 0)) >= (2, 4)
    message = f"The toolkit packages this namespace as {quoted(packaged)}."
    edits = tuple(respell_value(node)(packaged))
    yield Finding(
        node.span,
        f"A namespace may not have underscores from v2.4. {message}" if is_rejected else message,
        severity=Severity.WARNING if is_rejected else Severity.INFO,
        fixes=(Fix(f"Change to {quoted(packaged)}", edits, safe=True),) if edits else (),
    )


@rule("card-file-before-v2-4", Severity.HINT, plugin_manifests)
def card_file_before_v2_4(plugin: Document) -> Iterator[Finding]:
    """A plugin older than v2.4 keeps a card in a file.

    `static_template.file` belongs to v2.4. It works in any version as long as the toolkit builds the package,
    because that copies the card into the plugin. Each plugin gets one hint.
    """
    version = plugin.root["schema_version"].text
    if (version_number(version) or (2, 4)) < (2, 4):
        for file in select(plugin.root, "functions.*.capabilities.response_semantics.static_template.file")[
            :1
        ]:
            message = (
                f'"file" needs version v2.4. In {version} it works only in a package built by the toolkit.'
            )
            yield Finding(key_of(file), message)


@rule("ignored-spec-url", Severity.INFO, plugin_manifests)
def ignored_spec_url(plugin: Document) -> Iterator[Finding]:
    """A runtime has both `url` and `api_description`. Copilot reads only the latter."""
    for spec in select(plugin.root, "runtimes.*.spec"):
        if spec["url"] and spec["api_description"]:
            yield Finding(key_of(spec["url"]), '"url" is ignored, because "api_description" is there too.')


@rule("plugin-without-functions", Severity.WARNING, plugin_actions)
def plugin_without_functions(action: Action) -> Iterator[Finding]:
    """A plugin declares no function and has no runtime to take any from, so its action can do nothing."""
    root = plugin_root(action)
    if root["name_for_human"] and all(
        lacks(root, key) or root[key].value == [] for key in ("functions", "runtimes")
    ):
        yield Finding(
            root["name_for_human"].span,
            "This plugin has neither functions nor runtimes, so it can do nothing.",
        )


@rule("many-functions", Severity.HINT, plugin_actions)
def many_functions(action: Action) -> Iterator[Finding]:
    """A plugin has more than ten functions.

    There is no limit, but Microsoft says that answers may get worse beyond ten.
    """
    if (count := len(action.functions)) > limits.FUNCTIONS_PER_PLUGIN:
        root = plugin_root(action)
        message = (
            f"This plugin has {count} functions. "
            f"Copilot may choose less well among more than {limits.FUNCTIONS_PER_PLUGIN}."
        )
        yield Finding(key_of(root["functions"] or root["runtimes"]), message)


@rule("no-security-info", Severity.HINT, projects)
def no_security_info(project: Project) -> Iterator[Finding]:
    """Functions have no `security_info`, in an agent that has other plugins or capabilities.

    Microsoft's reference says that such a function cannot interact with them. Each plugin gets one hint.
    """
    agent = project.agent
    if not agent or len(agent.capabilities) + len(agent.actions) < 2:
        return
    for action in plugin_actions(project):
        bare = [
            f
            for f in action.functions
            if f.declaration and not f.declaration["capabilities"]["security_info"]
        ]
        if bare and plugin_root(action)["schema_version"].text != "v2.1":
            which = quoted(bare[0].name) + (f" and {len(bare) - 1} more have" if bare[1:] else " has")
            message = (
                f'{which} no "security_info", '
                "which a function needs to work with other plugins or capabilities."
            )
            yield Finding(bare[0].name_node.span, message)
