"""Capabilities and their scopes."""

import re
from collections.abc import Iterator

from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import agent_manifests, capabilities_named, is_known_text, select
from cuelight.rules.wording import key_of, repeated
from cuelight.spec import limits
from cuelight.syntax.tree import Document

_SITE = re.compile(r"https?://[^\s/?#<>]+(?P<path>[^?#]*)(?P<query>\?)?", re.IGNORECASE)


@rule("duplicate-capability", Severity.ERROR, agent_manifests)
def duplicate_capability(agent: Document) -> Iterator[Finding]:
    """A capability is declared twice.

    Each may appear once; the schema notices only exact copies. Merge the two scopes into one entry.
    """
    names = select(agent.root, "capabilities.*.name")
    return repeated(names, "{} is already declared, and a capability may appear only once.")


@rule("web-search-site", Severity.ERROR, agent_manifests)
def web_search_site(agent: Document) -> Iterator[Finding]:
    """A WebSearch site is not an absolute URL, has more than two path segments, or has a query string.

    `https://example.com/help/tools` is as narrow as a site can be.
    """
    for capability in capabilities_named(agent, "WebSearch"):
        for url in filter(is_known_text, select(capability, "sites.*.url")):
            site = _SITE.match(url.revealed)
            if not site:
                yield Finding(url.span, "A site must be an absolute URL, starting with https://.")
            elif site["query"]:
                yield Finding(url.span, "A site's URL may not have a query string.")
            elif (count := len(re.findall("[^/]+", site["path"]))) > limits.SITE_PATH_SEGMENTS:
                message = (
                    f"This URL has {count} path segments, "
                    f"and a site takes at most {limits.SITE_PATH_SEGMENTS}."
                )
                yield Finding(url.span, message)


@rule("unscoped-email-actions", Severity.INFO, agent_manifests)
def unscoped_email_actions(agent: Document) -> Iterator[Finding]:
    """An agent narrows Email to some folders or mailboxes, and has EmailActions, which ignores that."""
    scoped = [email for email in capabilities_named(agent, "Email") if len(email.members) > 1]
    for actions in capabilities_named(agent, "EmailActions") if scoped else ():
        message = "EmailActions is not limited by the folders and mailboxes that Email names."
        yield Finding(actions["name"].span, message, related=(Related(scoped[0]["name"].span, "The scope."),))


@rule("unused-sensitivity-label", Severity.WARNING, agent_manifests)
def unused_sensitivity_label(agent: Document) -> Iterator[Finding]:
    """An agent has a `sensitivity_label` and no embedded files, so the label applies to nothing."""
    if (label := agent.root["sensitivity_label"]) and not any(capabilities_named(agent, "EmbeddedKnowledge")):
        yield Finding(
            key_of(label), "A sensitivity label applies only to an agent with EmbeddedKnowledge files."
        )


@rule("similarity-thresholds", Severity.WARNING, agent_manifests)
def similarity_thresholds(agent: Document) -> Iterator[Finding]:
    """An editorial answer's `min` threshold is above its `max`, so no question falls between them."""
    for thresholds in select(agent.root, "editorial_answers.answers.*.similarity_thresholds"):
        low, high = thresholds["min"].value, thresholds["max"].value
        if isinstance(low, int) and isinstance(high, int) and low > high:
            yield Finding(thresholds["min"].span, f'"min" is {low}, which is above the "max" of {high}.')
