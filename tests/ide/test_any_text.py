"""Whatever is typed, and wherever the cursor is, every feature answers."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelight.ide import navigation
from cuelight.ide.completion import complete
from cuelight.ide.cursor import cursor_at, sources
from cuelight.ide.hover import hover
from cuelight.project.workspace import Workspace
from cuelight.rules.engine import check_project
from support.projects import AGENT, API, ENV, INSTRUCTIONS, MANIFEST, PLUGIN, write_project
from support.values import edits

FILES = [MANIFEST, AGENT, PLUGIN, API, INSTRUCTIONS, ENV]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("project"))


def findings(workspace):
    found = (finding for project in workspace.projects() for finding in check_project(project, store=True))
    return [(f.span.path, f.span.start, f.span.end, f.rule, f.message) for f in found]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(FILES), edits(900)), min_size=1, max_size=5))
def test_no_edit_raises_and_a_run_of_edits_equals_a_fresh_read(root, steps):
    edited, fresh = Workspace([root]), Workspace([root])
    for workspace in (edited, fresh):
        workspace.entry_files()
    texts = {}
    for name, (start, removed, typed) in steps:
        path = root / name
        text = texts.get(path, path.read_text(encoding="utf-8"))
        start %= len(text) + 1
        texts[path] = text[:start] + typed + text[start + removed :]
        edited.set_buffer(path, texts[path])
        assert not [found for found in findings(edited) if found[3] == "rule-failed"]
        for project in edited.projects():
            if source := sources(project).get(path):
                use_every_feature(cursor_at(project, source, min(start + len(typed), len(source.text))))
    for path, text in texts.items():
        fresh.files.buffers[path] = text
    assert findings(edited) == findings(fresh)


def test_every_place_in_a_sound_project_answers(root):
    [project] = Workspace([root]).projects()
    for source in sources(project).values():
        for offset in range(len(source.text) + 1):
            use_every_feature(cursor_at(project, source, offset))


def use_every_feature(cursor):
    found = hover(cursor, None)
    assert found is None or found.span.holds(cursor.offset)
    assert all(completion.replaces.source is cursor.source for completion in complete(cursor))
    for span in (*navigation.definitions(cursor), *navigation.references(cursor)):
        assert 0 <= span.start <= span.end <= len(span.source.text)
    with suppress(navigation.CannotRename):
        assert all(edit.span.text for edit in navigation.rename(cursor, "renamed"))
