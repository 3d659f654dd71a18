"""HTTP headers, whose names have no case."""

from collections.abc import Mapping

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"


def header(headers: Mapping[str, str], name: str) -> str:
    return next((value for key, value in headers.items() if key.lower() == name.lower()), "")


def with_header(headers: Mapping[str, str], name: str, value: str) -> dict[str, str]:
    return {key: text for key, text in headers.items() if key.lower() != name.lower()} | {name: value}


def media_type(headers: Mapping[str, str]) -> str:
    return header(headers, "Content-Type").partition(";")[0].strip().lower()
