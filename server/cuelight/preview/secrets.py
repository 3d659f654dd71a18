"""Keys, tokens and private values: where they may go, and their masking everywhere else."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from attrs import define, field

from cuelight.orchestrator.credentials import MASK
from cuelight.orchestrator.json_values import map_text, well_formed
from cuelight.orchestrator.records import Call
from cuelight.project.environment import Redactor
from cuelight.project.model import Project
from cuelight.runtimes.addresses import VARIABLE, Address
from cuelight.runtimes.security import Scheme
from cuelight.syntax.tree import Json

AskCredential: TypeAlias = Callable[[Project, str, Address, Scheme], Awaitable[str | None]]


@define
class Vault:
    """Outlives the snapshots of a project, so that a credential stays masked once it has been used."""

    given: Mapping[str, str] = field(factory=dict, repr=False)
    """Credentials by action id."""
    ask: AskCredential | None = None
    hidden: dict[str, str] = field(factory=dict, init=False, repr=False)
    typed: set[str] = field(factory=set, init=False)
    """The private variables whose values the user typed in, and so means to send."""
    _redactor: Redactor = field(factory=lambda: Redactor({}), init=False, repr=False)

    def redactor(self, project: Project) -> Redactor:
        labels = {**project.redact.labels, **dict.fromkeys(self.given.values(), MASK), **self.hidden}
        if labels != self._redactor.labels:
            self._redactor = Redactor(labels)
        return self._redactor


@define
class TurnSecrets:
    """Implements the runtimes' Secrets for one snapshot."""

    vault: Vault
    project: Project
    _redactor: Redactor = field(init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        self._redactor = self.vault.redactor(self.project)

    def redact(self, text: str) -> str:
        return self._redactor(text)

    def take_in(self, typed: str) -> str:
        """Masks what the user typed, before a reasoner, a cache or a card can see it."""
        masked = self.redact(well_formed(typed))
        self.vault.typed |= set(VARIABLE.findall(masked)) - set(VARIABLE.findall(typed))
        return masked

    def reveal(self, call: Call) -> Mapping[str, Json]:
        """A mask that a model or a server merely wrote into an argument stays as it is."""
        function = call.function
        is_announced = function.runtime is not None and function.runtime.discovers_tools
        declared = {} if is_announced else function.input_schema.get("properties", {})

        def revealed(name: str, value: Json) -> Json:
            schema = declared.get(name, {})
            is_authors = value in (schema.get("default"), schema.get("const"), *schema.get("enum", ()))
            return map_text(value, lambda text: self._filled(text, any_variable=is_authors))

        return {name: revealed(name, value) for name, value in call.arguments.items()}

    async def credential(self, action_id: str, address: Address, scheme: Scheme | None) -> str | None:
        vault = self.vault
        vault.hidden |= address.private_parts
        credential = vault.given.get(action_id) if scheme else None
        if scheme and not credential and vault.ask:
            credential = await vault.ask(self.project, action_id, address, scheme)
        if scheme and credential:
            credential = credential.strip()
            password = credential.partition(":")[2] if scheme.prefix == "Basic " else ""
            vault.hidden |= dict.fromkeys((credential, scheme.encoded(credential), password), MASK)
        self._redactor = vault.redactor(self.project)
        return credential or None

    def _filled(self, text: str, *, any_variable: bool) -> str:
        def value_of(name: str) -> str | None:
            variable = (
                self.project.environment.lookup(name) if any_variable or name in self.vault.typed else None
            )
            return variable.value if variable else None

        return VARIABLE.sub(lambda found: value_of(found[1]) or found[0], text)
