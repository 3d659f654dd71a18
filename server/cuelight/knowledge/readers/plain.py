"""Formats that are text on disk."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from cuelight.knowledge.readers.content import Content, Outline, UnreadableDocument, labelled_rows
from cuelight.syntax.json_reader import read_json as read_json_tree
from cuelight.syntax.source import LINE_BREAK, Source
from cuelight.syntax.tree import Node

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborNode

_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---$", re.MULTILINE | re.DOTALL)
_SEPARATOR_HINT = re.compile(r"\Asep=.$", re.MULTILINE)
_NOT_CONTENT = ["script", "style", "nav", "noscript", "template", "svg", "iframe"]
_INLINE_TAG = re.compile(
    "-text|a|abbr|b|cite|code|del|em|font|i|ins|kbd|label|mark|q|s|small|span|strong|sub|sup|time|u"
)
_NOT_UTF_8 = "is not UTF-8 text; save it as UTF-8"
# A nested JSON object with more text than this is a record of its own.
_NESTED_RECORD_CHARACTERS = 200


def read_text(data: bytes) -> Content:
    outline, source = Outline(), Source(Path(), decoded(data))
    for paragraph in _PARAGRAPH.finditer(source.text):
        outline.add(paragraph.group(), line=source.line_of(paragraph.start()) + 1)
    return outline.content()


def read_markdown(data: bytes) -> Content:
    outline = Outline()
    text = _FRONT_MATTER.sub(lambda found: "\n" * found.group().count("\n"), decoded(data))
    tokens = _markdown().parse(text)
    rows: list[tuple[int, list[str]]] = []
    for position, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 1
        if token.type == "tr_open":
            rows.append((line, []))
        elif token.type == "table_close":
            for row_line, row in labelled_rows(rows):
                outline.add(row, line=row_line, is_record=True)
            rows = []
        elif token.type == "html_block":
            outline.add(" ".join(block.text for block in _html(token.content).blocks), line=line)
        elif token.type in ("fence", "code_block"):
            outline.add(token.content, line=line)
        elif token.type == "inline":
            parts = (part for part in token.children or () if part.type != "html_inline")
            words = "".join(" " if part.type.endswith("break") else part.content for part in parts)
            opener = tokens[position - 1]
            if opener.type == "heading_open":
                outline.heading(int(opener.tag[1]), words)
            elif rows:
                rows[-1][1].append(words)
            else:
                outline.add(words, line=line)
    return outline.content()


def read_html(data: bytes) -> Content:
    return _html(decoded(data))


def read_csv(data: bytes) -> Content:
    text = _SEPARATOR_HINT.sub("", decoded(data))

    def columns(delimiter: str) -> float:
        top = islice(csv.reader(io.StringIO(text), delimiter=delimiter), 50)
        return median([len(row) for row in top if row] or [0])

    def numbered_rows() -> Iterator[tuple[int, list[str]]]:
        reader, line = csv.reader(io.StringIO(text), delimiter=max(",;\t|", key=columns)), 1
        for row in reader:
            yield line, row
            line = reader.line_num + 1

    outline = Outline()
    for line, row in labelled_rows(numbered_rows()):
        outline.add(row, line=line, is_record=True)
    return outline.content()


def read_json(data: bytes) -> Content:
    document = read_json_tree(Source(Path(), decoded(data)))
    if document.problems:
        problem = document.problems[0]
        raise UnreadableDocument(f"is not valid JSON (line {problem.span.line}: {problem.message})")
    outline = Outline()
    records = [("", document.root)]
    for name, record in records:
        fields = "; ".join(_fields(name, record, records, is_root=True))
        outline.add(fields, line=record.span.line, is_record=True)
    return outline.content()


def read_mail(data: bytes) -> Content:
    from email import message_from_bytes, policy

    if b"\0" in data[:100]:
        raise UnreadableDocument(_NOT_UTF_8)
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8), policy=policy.default)
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise UnreadableDocument("is encrypted")
    sent = getattr(message["date"], "datetime", None)
    people = [
        f"{label} {', '.join(person.display_name or person.addr_spec for person in header.addresses[:5])}"
        for label, header in (("from", message["from"]), ("to", message["to"]))
        if header
    ]
    outline = Outline()
    outline.title = " ".join(str(message["subject"] or "").split())
    outline.heading(2, ", ".join([*people, f"{sent.day} {sent:%B %Y}"] if sent else people))
    if (body := message.get_body(("plain", "html"))) is not None:
        # Mail that a program wrote names its character set; mail that a person typed is UTF-8.
        payload = body.get_payload(decode=True)
        assert isinstance(payload, bytes)
        charset = body.get_content_charset()
        text = payload.decode(charset, "replace") if charset else decoded(payload)
        if body.get_content_subtype() == "html":
            text = " ".join(block.text for block in _html(text).blocks)
        outline.add(text)
    if names := [name for part in message.iter_attachments() if (name := part.get_filename())]:
        outline.add(f"Attached: {', '.join(names)}")
    return outline.content(sent.timestamp() if sent else 0, str(message["from"] or ""))


def decoded(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableDocument(f"is not UTF-8 text (see line {line}); save it as UTF-8") from error
    if "\0" in text:
        raise UnreadableDocument(_NOT_UTF_8)
    return LINE_BREAK.sub("\n", text)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table")


def _html(text: str) -> Content:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    page.strip_tags(_NOT_CONTENT)
    outline = Outline()
    if title := page.css_first("title"):
        outline.title = " ".join(title.text().split())
    if body := page.css_first("main") or page.body:
        _add_element(outline, body)
    return outline.content()


def _add_element(outline: Outline, element: "LexborNode") -> None:
    run = ""
    for child in element.iter(include_text=True):
        tag = child.tag or ""
        if (is_inline := _INLINE_TAG.fullmatch(tag)) or tag in ("br", "img", "-comment"):
            run += child.text() if is_inline else " "
            continue
        outline.add(run)
        run = ""
        if re.fullmatch("h[1-6]", tag):
            outline.heading(int(tag[1]), child.text())
        elif tag == "table" and child.css_first("th") and not child.css_first("td table"):
            rows = [row.css("th, td") for row in child.css("tr")]
            texts = ([cell.text(separator=" ") for cell in row] for row in rows)
            outline.add_table(texts, marks_header=all(cell.tag == "th" for cell in rows[0][1:]))
        else:
            _add_element(outline, child)
    outline.add(run)


def _fields(
    name: str, node: Node, records: list[tuple[str, Node]], *, is_root: bool = False
) -> Iterator[str]:
    """A record's values with their keys. What is a record in its own right goes to `records`."""
    if node.is_object:
        if not is_root and sum(len(part.text) for part in node.walk()) > _NESTED_RECORD_CHARACTERS:
            records.append((name, node))
            return
        for key, member in node.members.items():
            yield from _fields(f"{name} {key}".strip(), member, records)
    elif node.is_array:
        records += [("", item) for item in node if item.is_object or item.is_array]
        if values := [str(item.value) for item in node if isinstance(item.value, str | int | float)]:
            yield f"{name}: {', '.join(values)}".removeprefix(": ")
    elif node.value not in (None, ""):
        yield f"{name}: {node.value}".removeprefix(": ")
