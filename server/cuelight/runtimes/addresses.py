"""Where a runtime's calls go."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from attrs import field, frozen

from cuelight.orchestrator.urls import is_web_address
from cuelight.project.model import Project, Runtime, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.runtimes.answers import NoAnswer
from cuelight.syntax.source import Span

VARIABLE = re.compile(r"\$\{\{\s*(\w+)\s*\}\}")

# Loose on purpose: a variable may stand for the scheme, the host or both.
# One that ends in a slash may run straight into the path, as in "${{SERVER_URL}}api".
_ORIGIN = re.compile(r"[^/]*//[^/?#]*|\$\{\{[^}]*\}\}(?=[A-Za-z]\w*(?:/|$))|[^/?#]*")
_BOT_PATH = "/api/messages"
# Shorter segments are words such as "api" and "beta", which a response may use for its own reasons.
_SHORTEST_PRIVATE_SEGMENT = 12


@frozen
class Address:
    shown: str
    real: str = field(repr=False)
    place: Span

    @property
    def origin(self) -> str:
        return _split(self.shown)[0]

    @property
    def real_origin(self) -> str:
        return _split(self.real)[0]

    @property
    def private_parts(self) -> dict[str, str]:
        """What a private variable gives of the address, and a label for each: servers echo them apart."""
        real = urlsplit(self.real)
        segments = [each for each in real.path.split("/") if len(each) >= _SHORTEST_PRIVATE_SEGMENT]
        parts = {
            "host": [real.hostname or ""],
            "path": segments,
            "query": [value for _, value in parse_qsl(real.query)],
        }
        variable = VARIABLE.search(self.shown)
        return {
            part: f"<{kind} of {variable[0]}>"
            for kind, values in parts.items()
            for part in values
            if variable and part and part.lower() not in unquote(self.shown).lower()
        }

    @property
    def problem(self) -> str:
        """Why no request can be sent here. Empty when one can."""
        if unset := VARIABLE.search(self.real):
            return f"The server's address uses {unset[0]}, which has no value in this environment."
        if not self.real:
            return "No server address is declared."
        if "{" in self.real:
            return f'The server\'s address "{self.shown}" has a server variable with no default.'
        if not is_web_address(self.real):
            return f'The server\'s address "{self.shown}" is not an absolute http or https URL.'
        return ""

    def refusal(self) -> NoAnswer:
        """For an address that has a problem."""
        advice = "Correct it"
        if not is_web_address(self.real_origin) or "{" in self.real_origin:
            advice += ", or name a server to use instead (--server on the command line)"
        return NoAnswer("invalid_host", "Invalid address", f"{self.problem} {advice}.")


def masked_variables(project: Project, shown: str) -> tuple[str, ...]:
    """The variables that stand in a text for a private value, and not for the lack of one."""
    return tuple(filter(project.environment.lookup, dict.fromkeys(VARIABLE.findall(shown))))


def address_of(project: Project, runtime: Runtime, operation: Operation | None, server: str) -> Address:
    """`server`, when given, replaces the scheme, host and port."""
    if operation:
        node = operation.root["host"] if operation.root["swagger"] else operation.server["url"]
        address = Address(operation.server_url(), operation.server_url(revealed=True), node.head)
    elif runtime.kind is RuntimeKind.BOT:
        address = _bot_address(project, runtime)
    else:
        node = runtime.node["spec"]["url"]
        address = Address(node.text, node.revealed, node.head)
    if not server:
        return address
    (masked_origin, shown_path), real_path = _split(address.shown), _split(address.real)[1]
    if real_path != shown_path and VARIABLE.search(masked_origin):
        # Part of the base path comes from the private variable, so that part stays masked.
        shown_path = f"/{masked_origin}{shown_path}"
    origin, own_path = _split(server)
    if address.problem and not real_path:
        # The whole address is a blank that was never filled in, so there is no base path to keep.
        shown_path = real_path = own_path
    return Address(origin + _rooted(shown_path), origin + _rooted(real_path), address.place)


def _rooted(path: str) -> str:
    return f"/{path}" if path[:1].isalpha() else path


def _bot_address(project: Project, runtime: Runtime) -> Address:
    """No manifest holds a bot's endpoint. The toolkit's templates keep it in one of these variables."""
    place = runtime.node["botId"].head
    for name, scheme in (("BOT_ENDPOINT", ""), ("BOT_DOMAIN", "https://")):
        if variable := project.environment.lookup(name):
            real = variable.value.rstrip("/").removesuffix(_BOT_PATH)
            shown = f"${{{{{name}}}}}" if variable.private else real
            return Address(scheme + shown + _BOT_PATH, scheme + real + _BOT_PATH, variable.span or place)
    unknown = "${{BOT_ENDPOINT}}" + _BOT_PATH
    return Address(unknown, unknown, place)


def _split(url: str) -> tuple[str, str]:
    found = _ORIGIN.match(url)
    assert found
    return found[0], url[found.end() :]
