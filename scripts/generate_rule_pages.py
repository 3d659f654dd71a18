"""Writes docs/rules/ from the rules' source."""

from pathlib import Path

from cuelight.rules.pages import all_pages

folder = Path(__file__).parents[1] / "docs" / "rules"
folder.mkdir(exist_ok=True)
pages = all_pages()
for stale in folder.glob("*.md"):
    if stale.name not in pages:
        stale.unlink()
for name, text in pages.items():
    (folder / name).write_text(text, encoding="utf-8", newline="\n")
