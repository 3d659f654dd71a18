"""Puts users' text into Markdown so that it stays text: no link, image, command or markup comes of it."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: str, limit: int = 400) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", _one_line(text, limit))


def code(text: str, limit: int = 200) -> str:
    text = _one_line(text, limit)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
