import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Final

from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.responses.cards import elements
from cuelight.rules.subjects import plugin_functions, projects
from cuelight.rules.wording import key_of
from cuelight.syntax.edits import add_member, append_item
from cuelight.syntax.tree import Node

# A host counts only where it ends before any expression starts.
_HOST: Final = re.compile(r"https?://([\w.-]+)(?::[0-9]+)?(?:[/?#]|\Z)", re.IGNORECASE)
_MARKDOWN_LINK: Final = re.compile(r"\]\((https?://[^\s)]+)\)")
_BOUND: Final = re.compile(r"\$\{[^{]")


@rule("card-domain", Severity.WARNING, projects)
def card_domain(project: Project) -> Iterator[Finding]:
    """A card shows an image from, or links to, a domain that is not in the app's `validDomains`.

    Such an image is not drawn, and such a link raises a warning in Teams. An address that comes from the
    response is reported only when the app lists no domain at all. Each domain is reported once, and the fix
    adds it.
    """
    app = project.manifest.root if project.manifest else None
    if not app or not app.is_object or any(entry.unresolved for entry in app["validDomains"]):
        return
    listing = app["validDomains"]
    allowed = [entry.revealed.lower().partition(":")[0] for entry in listing]
    related = (Related(key_of(listing), "The valid domains."),) if listing else ()
    seen: set[str] = set()
    for element in (element for function in plugin_functions(project) for element in elements(function)):
        for node, url, is_image in _addresses(element):
            host = found[1].lower() if (found := _HOST.match(url)) else ""
            is_judged = host or (not allowed and _BOUND.match(url))
            if not is_judged or host in seen:
                continue
            seen.add(host)
            if any(fnmatchcase(host, domain) for domain in allowed):
                continue
            effect = "this image is not drawn" if is_image else "this link raises a warning"
            if not host:
                message = f'The app has no "validDomains", so {effect}, wherever it leads.'
                yield Finding(node.span, message, related=related)
            elif host not in node.text.lower():  # It comes from a private variable.
                yield Finding(
                    node.span, f'This domain is not in "validDomains", so {effect}.', related=related
                )
            else:
                message = f'{host} is not in the app\'s "validDomains", so {effect}.'
                yield Finding(node.span, message, related=related, fixes=_addition(app, host))


def _addresses(element: Node) -> Iterator[tuple[Node, str, bool]]:
    """Each string that holds a URL, with that URL and whether it is an image's."""
    members = element.members
    for key in filter(members.__contains__, ("url", "iconUrl", "backgroundImage", "poster")):
        node = members[key]["url"] or members[key]
        yield node, node.revealed, key != "url" or element["type"].text == "Image"
    if "text" in members:
        yield from ((members["text"], url, False) for url in _MARKDOWN_LINK.findall(members["text"].revealed))


def _addition(app: Node, host: str) -> tuple[Fix, ...]:
    listing = app["validDomains"]
    if listing and not listing.is_array:
        return ()
    edit = append_item(listing, host) if listing else add_member(app, "validDomains", [host])
    return (Fix(f'Add {host} to "validDomains"', (edit,)),)
