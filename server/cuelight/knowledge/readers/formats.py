"""Which reader takes which file."""

from collections.abc import Callable, Mapping

from attrs import evolve

from cuelight.knowledge.passages import Extract, extract_of
from cuelight.knowledge.readers import office, plain
from cuelight.knowledge.readers.content import Content, UnreadableDocument
from cuelight.project.environment import Redactor

PLAIN: dict[str, Callable[[bytes], Content]] = {
    ".txt": plain.read_text,
    ".md": plain.read_markdown,
    ".markdown": plain.read_markdown,
    ".html": plain.read_html,
    ".htm": plain.read_html,
    ".json": plain.read_json,
    ".csv": plain.read_csv,
    ".tsv": plain.read_csv,
    ".eml": plain.read_mail,
}
READERS = PLAIN | {
    ".docx": office.read_docx,
    ".pptx": office.read_pptx,
    ".xlsx": office.read_xlsx,
    ".pdf": office.read_pdf,
}


def read_document(suffix: str, data: bytes, private: Mapping[str, str]) -> Extract:
    """Never raises: a file that cannot be read gives an extract that says why.

    `private` has the values to mask, with their labels. Once a value is cut in two it is no longer known.
    """
    redact = Redactor({" ".join(value.split()): label for value, label in private.items()} | dict(private))
    try:
        if READERS[suffix] is plain.read_markdown:  # It would take a value's * and _ for emphasis.
            data = redact(plain.decoded(data)).encode()
        return extract_of(_masked(READERS[suffix](data), redact))
    except UnreadableDocument as error:
        return Extract(failure=str(error))
    except ImportError as error:
        return Extract(failure=f"needs {error.name}, which is not installed", may_pass=True)
    except Exception as error:  # The libraries raise all kinds of errors on a damaged file.
        cause = " ".join(redact(str(error)).split())[:120] or type(error).__name__
        return Extract(failure=f"is damaged, or is not a {suffix} file ({cause})")


def _masked(content: Content, redact: Redactor) -> Content:
    blocks = [evolve(b, text=redact(b.text), heading=redact(b.heading)) for b in content.blocks]
    return evolve(content, title=redact(content.title), blocks=blocks, sender=redact(content.sender))
