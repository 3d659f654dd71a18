"""Word, PowerPoint, Excel and PDF. Each library is slow to import, so each waits for its first file."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

from cuelight.knowledge.readers.content import Content, Outline, UnreadableDocument, labelled_rows

MAX_UNPACKED_BYTES = 100 * 2**20

# Office wraps a protected file in its old binary container.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_HEADING_STYLE = re.compile(r"Title|Heading (\d)")
# python-docx's own text leaves out tracked insertions, content controls, text boxes and nested tables.
_WORD_BLOCKS = "(.//w:p | .//w:tbl)[not(ancestor::w:p or ancestor::w:tbl)]"
_WORD_TEXT = (
    "(.//w:t | .//w:r/w:tab | .//w:br | .//w:cr | .//w:noBreakHyphen | .//w:p)"
    "[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"
)
# A first row that repeats on each page, that a table style sets apart, or whose last cell is bold or shaded.
_WORD_HEADER = (
    "w:tr[1]/w:trPr/w:tblHeader | w:tr[1]/w:tc[last()]//w:b | w:tr[1]/w:tc[last()]//w:shd[@w:fill != 'auto']"
    " | w:tblPr[w:tblLook/@w:firstRow = '1']/w:tblStyle[@w:val != 'TableGrid']"
)
# A word broken at the end of a line, and the row of dots in a table of contents.
_TYPESETTING = re.compile(r"(?<=[a-z])-\n(?=[a-z])|(?: ?\.){5,}")
_PARAGRAPH_END = re.compile(r"\n\s*\n|(?<=[.!?]) *\n")


def read_docx(data: bytes) -> Content:
    import docx
    from docx.table import Table
    from docx.text.paragraph import Paragraph

    outline, document = Outline(), docx.Document(_archive(data))
    for element in document.element.body.xpath(_WORD_BLOCKS):
        if element.tag.endswith("}tbl"):
            rows = ([_word_text(cell._tc) for cell in row.cells] for row in Table(element, document).rows)
            outline.add_table(rows, marks_header=bool(element.xpath(_WORD_HEADER)))
        elif style := _HEADING_STYLE.fullmatch(getattr(Paragraph(element, document).style, "name", "") or ""):
            outline.heading(int(style[1] or 0), _word_text(element))
        else:
            outline.add(_word_text(element))
    return outline.content()


def read_pptx(data: bytes) -> Content:
    import pptx

    outline = Outline()
    for number, slide in enumerate(pptx.Presentation(_archive(data)).slides, 1):
        title, location = slide.shapes.title, f"slide {number}"
        outline.heading(2, title.text if title is not None else "")
        shapes = [shape for shape in _ungrouped(slide.shapes) if shape != title]
        texts = [shape.text for shape in shapes if shape.has_text_frame]
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            texts.append(slide.notes_slide.notes_text_frame.text)
        if not "".join(texts).strip() and title is not None:
            texts = [title.text]
        for text in texts:
            outline.add("; ".join(filter(None, text.splitlines())), location)
        for table in (shape.table for shape in shapes if getattr(shape, "has_table", False)):
            rows = ([cell.text for cell in row.cells] for row in table.rows)
            outline.add_table(rows, location, marks_header=table.first_row)
    return outline.content()


def read_xlsx(data: bytes) -> Content:
    import openpyxl

    outline = Outline()
    for sheet in openpyxl.load_workbook(_archive(data), read_only=True, data_only=True).worksheets:
        # Some writers record a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
        outline.heading(2, sheet.title)
        rows = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
        for number, text in labelled_rows(enumerate(rows, 1)):
            outline.add(text, f"row {number}", is_record=True)
    return outline.content()


def read_pdf(data: bytes) -> Content:
    import pypdf

    document = pypdf.PdfReader(io.BytesIO(data))
    # A file that only restricts printing or copying opens with no password.
    if document.is_encrypted and not document.decrypt(""):
        raise UnreadableDocument("is encrypted")
    outline = Outline()
    for number, page in enumerate(document.pages, 1):
        for paragraph in _PARAGRAPH_END.split(_TYPESETTING.sub("", page.extract_text())):
            outline.add(paragraph, f"page {number}")
    return outline.content()


def _archive(data: bytes) -> io.BytesIO:
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableDocument("is encrypted, or is in Office's old binary format")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableDocument(
                f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB, which is past the limit"
            )
    return io.BytesIO(data)


def _word_text(element: Any) -> str:
    """As Word shows it once every tracked change is accepted."""
    return "".join(" " if node.tag.endswith("}p") else str(node) for node in element.xpath(_WORD_TEXT))


def _ungrouped(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        yield from _ungrouped(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    return "" if value is None else str(value)
