import io
import zipfile
from datetime import datetime

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelight.knowledge.passages import MAX_PASSAGE_CHARACTERS, Extract
from cuelight.knowledge.readers.formats import PLAIN, read_document
from cuelight.knowledge.readers.process import ReaderProcess
from support.knowledge import docx, pdf, pptx, xlsx


def read(suffix, content, private=None):
    return read_document(suffix, content.encode() if isinstance(content, str) else content, private or {})


def places(extract):
    assert not extract.failure
    return [(block.heading, block.location or block.line, block.text) for block in extract.passages]


MARKDOWN = """\
---
author: someone
---
# Roses

## Pruning

Cut **hard** in [March](https://roses.example).

## Kinds

| Name | Colour |
|---|---|
| Peace | yellow |
"""


def test_markdown_loses_its_markup_and_keeps_its_places():
    extract = read(".md", MARKDOWN)
    assert extract.title == "Roses"
    assert places(extract) == [
        ("Pruning", 8, "Cut hard in March."),
        ("Kinds", 14, "Name: Peace; Colour: yellow"),
    ]


def test_html_gives_only_what_a_reader_sees():
    page = """<title>Roses</title><nav>Home</nav><script>alert(1)</script><h2>Pruning</h2>
        <div>Cut <b>ha</b>rd &amp; early.<!-- draft --><p>Then feed.</div>
        <table><tr><th>Name<th>Colour<tr><td>Peace<td>yellow</table>"""
    assert places(read(".html", page)) == [
        ("Pruning", None, "Cut hard & early.\nThen feed."),
        ("Pruning", None, "Name: Peace; Colour: yellow"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'Name,Note\nPeace,"tall, yellow"\n',
        "Name;Note\r\nPeace;tall, yellow\r\n",
        "Name\tNote\nPeace\ttall, yellow",
        'Our roses,\n,\nName,Note\n\nPeace,"tall, yellow"\n',
        "sep=;\nName;Note\nPeace;tall, yellow\n",
    ],
)
def test_a_row_carries_its_column_names_however_the_table_was_saved(text):
    assert read(".csv", text).passages[-1].text == "Name: Peace; Note: tall, yellow"


def test_each_json_object_of_a_list_is_a_passage():
    text = (
        '{"value": [\n{"name": "Peace", "bed": {"row": 2}, "tags": ["tall", "old"]},\n{"name": "Iceberg"}]}'
    )
    assert places(read(".json", text)) == [
        ("", 2, "name: Peace; bed row: 2; tags: tall, old"),
        ("", 3, "name: Iceberg"),
    ]


def test_mail_is_decoded_as_its_headers_say():
    message = (
        "From: =?utf-8?q?Zo=C3=AB?= <zoe@farm.example>\nTo: sam@farm.example\nSubject: Seeds\n"
        "Date: Tue, 10 Mar 2026 09:00:00 +0000\nContent-Type: text/html; charset=iso-8859-1\n"
        "Content-Transfer-Encoding: quoted-printable\n\n<p>At the caf=E9.</p>"
    )
    extract = read(".eml", message)
    assert extract.title == "Seeds"
    assert places(extract) == [("from Zoë, to sam@farm.example, 10 March 2026", None, "At the café.")]


def test_mail_with_no_body_is_found_by_its_subject():
    assert read(".eml", "From: zoe@farm.example\nSubject: Lunch is here\n\n").title == "Lunch is here"


def test_word_paragraphs_and_tables_stand_under_their_heading():
    extract = read(
        ".docx", docx("Pruning", "Cut hard.", [["Name", "Colour", "Bed"], ["Peace", "yellow", "4"]])
    )
    assert extract.title == "Guide"
    assert places(extract) == [
        ("Pruning", None, "Cut hard."),
        ("Pruning", None, "Name: Peace; Colour: yellow; Bed: 4"),
    ]


def word_file(body):
    document, buffer = Document(), io.BytesIO()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    document.save(buffer)
    return buffer.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    "body",
    [
        f"<w:p>{run('Prune in ')}<w:del><w:r><w:delText>May</w:delText></w:r></w:del>"
        f"<w:ins>{run('March')}</w:ins></w:p>",
        f"<w:p><w:moveFrom>{run('March ')}</w:moveFrom>{run('Prune in ')}"
        f"<w:moveTo>{run('March')}</w:moveTo></w:p>",
        f"<w:sdt><w:sdtContent><w:p>{run('Prune in March')}</w:p></w:sdtContent></w:sdt>",
        f"<w:p>{run('Prune in')}<w:r><w:pict><w:txbxContent><w:p>{run('March')}</w:p>"
        "</w:txbxContent></w:pict></w:r></w:p>",
    ],
    ids=["tracked change", "tracked move", "content control", "text box"],
)
def test_word_text_is_what_a_reader_sees(body):
    assert places(read(".docx", word_file(body))) == [("", None, "Prune in March")]


def test_two_columns_are_names_and_values_unless_a_header_is_marked():
    def texts(suffix, content):
        return [text for *_, text in places(read(suffix, content))]

    pairs = ["Chair: Ana", "Treasurer: Bo"]
    plain = docx("Club", "", [["Chair", "Ana"], ["Treasurer", "Bo"]])
    assert texts(".docx", plain) == pairs
    assert texts(".html", "<table><tr><th>Chair<td>Ana<tr><th>Treasurer:<td>Bo</table>") == pairs
    assert texts(".html", "<table><tr><th>Post<th>Name<tr><td>Chair<td>Ana</table>") == [
        "Post: Chair; Name: Ana"
    ]

    document, bold = (
        Document(io.BytesIO(docx("Club", "", [["Post", "Name"], ["Chair", "Ana"]]))),
        io.BytesIO(),
    )
    document.tables[0].cell(0, 1).paragraphs[0].runs[0].bold = True
    document.save(bold)
    assert texts(".docx", bold.getvalue()) == ["Post: Chair; Name: Ana"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_mail_in_an_unnamed_encoding_is_refused_and_not_garbled(encoding):
    assert "save it as UTF-8" in read(".eml", "Subject: Seeds\n\nThey cost £4.\n".encode(encoding)).failure


@pytest.mark.parametrize("secret", ["k9" * 450, "k9~a*k9*b__k9__", "BEGIN k9k9\nk9k9 END"])
@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".docx"])
def test_a_secret_is_masked_before_it_can_be_cut_or_restyled(suffix, secret):
    text = f"The key is {secret} for now."
    extract = read(suffix, docx("Keys", text) if suffix == ".docx" else text, {secret: "${{SECRET_KEY}}"})
    assert [block.text for block in extract.passages] == ["The key is ${{SECRET_KEY}} for now."]


def test_slides_have_their_numbers_and_notes():
    deck = pptx(("Spring", "Prune\nFeed", "Wear gloves."), ("Autumn", "Mulch", ""))
    assert places(read(".pptx", deck)) == [
        ("Spring", "slide 1", "Prune; Feed\nWear gloves."),
        ("Autumn", "slide 2", "Mulch"),
    ]


def test_sheet_rows_show_values_as_people_see_them():
    book = xlsx("Beds", [["Name", "Planted", "Price"], [], ["Peace", datetime(2026, 3, 1), 0.1 + 0.2]])
    assert places(read(".xlsx", book)) == [("Beds", "row 3", "Name: Peace; Planted: 2026-03-01; Price: 0.3")]


@pytest.mark.parametrize("password", [None, ""])
def test_pdf_passages_have_their_page(password):
    document = pdf("Prune in March.", "Mulch in autumn.", password=password)
    assert places(read(".pdf", document)) == [
        ("", "page 1", "Prune in March."),
        ("", "page 2", "Mulch in autumn."),
    ]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", MARKDOWN),
        (".txt", "Café\n\nRosé\n"),
        (".json", '[\n{"a": "é"}]'),
        (".eml", "Subject: é\n\nRosé\n"),
    ],
)
def test_a_byte_order_mark_and_crlf_change_nothing(suffix, text):
    assert read(suffix, "\ufeff" + text.replace("\n", "\r\n")) == read(suffix, text)
    assert not read(suffix, text).failure


def bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(101 * 2**20))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("suffix", "make", "cause"),
    [
        (".pdf", lambda: pdf("Secret.", password="open"), "is encrypted"),
        (".pdf", lambda: pdf(""), "holds no text"),
        (".pdf", lambda: b"%PDF-1.7 and no more", "is damaged"),
        (".docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        (".docx", bomb, "unpacks to more than 100 MB"),
        (".xlsx", lambda: b"Name,Colour", "is damaged"),
        (".txt", lambda: "Café".encode("cp1252"), "is not UTF-8"),
        (".txt", lambda: "Roses".encode("utf-16-le"), "is not UTF-8"),
        (".txt", lambda: "word " * 500_000, "more than 2,000,000 characters"),
        (".csv", lambda: "a,b\n" * 10_002, "more than 10,000 passages"),
        (".json", lambda: '{"a": }', "is not valid JSON (line 1"),
        (".eml", lambda: "Content-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(suffix, make, cause):
    assert cause in read(suffix, make()).failure


def test_a_document_that_takes_too_long_does_not_stop_the_next():
    process = ReaderProcess({}, seconds=0.5)
    try:
        assert "took more than 0.5 seconds" in process.read(".md", b"- [a](b) *c*\n" * 400_000).failure
        assert places(process.read(".txt", b"Roses.")) == [("", 1, "Roses.")]
    finally:
        process.close()


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["rose", "x" * 700, ". ", " ", "\n", "\n\n", "薔薇。", "long words " * 30])))
def test_passages_are_short_and_lose_no_text(parts):
    text = "Start " + "".join(parts)
    passages = [block.text for block in read(".txt", text).passages]
    assert max(map(len, passages)) <= MAX_PASSAGE_CHARACTERS
    assert "".join("".join(passages).split()) == "".join(text.split())


@settings(max_examples=60)
@given(st.sampled_from(sorted(PLAIN)), st.text('#|-<>/p{}[]":,;\n a\\é', max_size=60))
def test_any_text_gives_passages_or_a_known_cause_and_survives_the_cache(suffix, text):
    extract = read(suffix, text)
    assert extract.passages or extract.failure.startswith(("holds no text", "is not valid JSON"))
    assert Extract.from_bytes(extract.to_bytes()) == extract
