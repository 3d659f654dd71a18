"""Agents with capabilities, and documents in the formats that need a library to write."""

import io

from cuelight.project.workspace import load_project
from support import projects


def agent_with(root, capabilities, config=None, files=None, **changes):
    """A project whose agent has these capabilities, and no function unless `actions` is given."""
    declared = [{"name": each} if isinstance(each, str) else each for each in capabilities]
    agent = projects.agent(**{"capabilities": declared, "actions": None} | changes)
    projects.write_project(root, {projects.AGENT: agent, "cuelight.toml": config} | (files or {}))
    return load_project(root)


def mail(sender, subject, body, date="Tue, 10 Mar 2026 09:00:00 +0000"):
    return f"From: {sender} <{sender.lower()}@farm.example>\nSubject: {subject}\nDate: {date}\n\n{body}\n"


def docx(heading, paragraph, rows=()):
    import docx

    document = docx.Document()
    document.add_heading("Guide", 0)
    document.add_heading(heading, 1)
    document.add_paragraph(paragraph)
    if rows:
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    return _saved(document.save)


def pptx(*slides):
    import pptx

    deck = pptx.Presentation()
    for title, body, notes in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = notes
    return _saved(deck.save)


def xlsx(name, rows):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    return _saved(book.save)


def pdf(*pages, password=None):
    import pypdf
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**values):
        named = {key: NameObject(value) if isinstance(value, str) else value for key, value in values.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})

    writer = pypdf.PdfWriter()
    for text in pages:
        page = writer.add_blank_page(600, 800)
        font = entries(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return _saved(writer.write)


def _saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()
