"""Names of months, weekdays, countries, languages and currencies, from Unicode's CLDR through Babel."""

from functools import cache
from typing import Literal

from babel import Locale

Register = Literal["territories", "languages", "currencies"]


@cache
def calendar_names(language: str) -> dict[str, str]:
    """Each month and weekday of the language, with its English name."""
    own, english = Locale(language), Locale("en")
    pairs = ((own.months, english.months), (own.days, english.days))
    return {
        name.lower(): meanings["format"]["wide"][number].lower()
        for names, meanings in pairs
        for number, name in names["format"]["wide"].items()
    }


@cache
def named_codes(register: Register, language: str) -> dict[str, str]:
    """Each name in a register, with its ISO code."""
    length = 3 if register == "currencies" else 2
    codes = {name: code for code, name in getattr(Locale(language), register).items() if len(code) == length}
    return codes | _SHORT_NAMES.get(register, {})


# CLDR's short forms are not in Babel's data.
_SHORT_NAMES: dict[str, dict[str, str]] = {
    "territories": {"UK": "GB", "Britain": "GB", "USA": "US", "America": "US"},
    "currencies": {"dollar": "USD", "pound": "GBP", "yen": "JPY", "rupee": "INR"},
}
