"""A stretch of a prompt that could be a value."""

from enum import Enum, auto

from attrs import field, frozen

from cuelight.reasoners.arguments.options import Option
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.syntax.tree import Json


class Kind(Enum):
    QUOTED = auto()
    URL = auto()
    EMAIL = auto()
    CODE = auto()
    COMPOUND = auto()
    """Words joined by hyphens, which may be a slug such as "web-app"."""
    POSTCODE = auto()
    NUMBER = auto()
    YEAR = auto()
    ARTICLE = auto()
    """The "an" of "an espresso", which counts as one."""
    DAY = auto()
    CLOCK = auto()
    NAME = auto()
    ADDRESS = auto()
    """A name with a house number before it or a region after it."""
    PHRASE = auto()
    WORD = auto()
    OPTION = auto()
    PASSAGE = auto()


@frozen(eq=False)
class Mention:
    kind: Kind
    start: int
    stop: int
    value: Json = field(repr=True)
    doubt: float = 0.0
    """Taken off every score, when the words may well be something else."""
    option: Option | None = None

    @property
    def indexes(self) -> range:
        return range(self.start, self.stop)


def spanning(kind: Kind, prompt: Prompt, start: int, stop: int, doubt: float = 0.0) -> Mention:
    return Mention(kind, start, stop, prompt.slice(start, stop), doubt)
