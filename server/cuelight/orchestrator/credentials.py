"""Masks what looks like a key or a token, where nobody has said which values are secret."""

import re

from cuelight.syntax.tree import Json

MASK = "<credential>"

_SECRET_NAME = re.compile(
    r"[\w-]{0,30}(?:(?:api|access|account|functions|subscription)[_-]?key|token|secret|password|signature)",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(
    rf"""( [?&](?:{_SECRET_NAME.pattern}|key|sig|code)= | \bBearer\s )
        [^\s&"'<\\]{{6,}}
    | ( "{_SECRET_NAME.pattern}"\s?:\s?" ) [^"\\]{{6,}}
    | ( ://[^\s/:@]{{0,100}}: ) [^\s/@]{{1,200}} (?=@)
    | (?<![\w-]) eyJ[\w-]{{8,}} \. [\w-]{{8,}} \. [\w-]*""",
    re.IGNORECASE | re.VERBOSE,
)


def mask_credentials(text: str) -> str:
    return _CREDENTIAL.sub(lambda found: f"{found[1] or found[2] or found[3] or ''}{MASK}", text)


def mask_named_credentials(value: Json) -> Json:
    """Masks each text whose key names it as a secret."""
    if isinstance(value, list):
        return list(map(mask_named_credentials, value))
    if not isinstance(value, dict):
        return value
    return {
        key: MASK
        if child and isinstance(child, str) and _SECRET_NAME.fullmatch(key)
        else mask_named_credentials(child)
        for key, child in value.items()
    }
