import gc
import json
import weakref
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelight.project.workspace import Workspace
from cuelight.rules import engine
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.package.png import read_png
from cuelight.rules.pages import all_pages
from cuelight.syntax.source import Source, Span
from support.faults import apis, manifests, packages, wiring
from support.faults.building import CONFIG, api, capability, card, image, with_agent
from support.faults.harness import check, findings_in, serious
from support.projects import AGENT, ENV, PLUGIN, agent, as_json, plugin, write_project

FAULTS = [*manifests.FAULTS, *wiring.FAULTS, *apis.FAULTS, *packages.FAULTS]
MISSPELT = capability("Websearch")


def rules_of(findings):
    return [finding.rule for finding in serious(findings)]


def replace_check(monkeypatch, name, check):
    groups = {
        group: [evolve(rule, check=check) if rule.name == name else rule for rule in rules]
        for group, rules in engine._groups().items()
    }
    monkeypatch.setattr(engine, "_groups", lambda: groups)


@pytest.mark.parametrize(("level", "severities"), [("off", []), ("hint", ["hint"]), ("error", ["error"])])
def test_the_configuration_sets_a_severity(tmp_path, level, severities):
    found = check(tmp_path, MISSPELT | {CONFIG: f'[rules]\ninvalid-value = "{level}"\n'})
    assert [finding.severity for finding in found if finding.rule == "invalid-value"] == severities


def test_the_configuration_applies_to_findings_made_elsewhere(tmp_path):
    write_project(
        tmp_path, {CONFIG: '[rules]\nconfusable-functions = "warning"\nunreached-starter = "off"\n'}
    )
    [project] = Workspace([tmp_path]).projects()
    span = Span(Source(tmp_path, ""), 0, 0)
    outside = [
        Finding(span, "A.", name, Severity.HINT) for name in ("confusable-functions", "unreached-starter")
    ]
    assert [finding.severity for finding in engine.apply_overrides(project, outside)] == ["warning"]
    assert engine.check_project(project) == []


def test_store_rules_wait_to_be_asked(tmp_path):
    assert check(tmp_path) == []
    assert "store-starters" in rules_of(check(tmp_path, store=True))


def test_a_failing_rule_disables_only_itself_and_says_so(tmp_path, monkeypatch):
    replace_check(monkeypatch, "unknown-property", lambda file: {}["a private value"])
    failure, misspelling = sorted(serious(check(tmp_path, MISSPELT)), key=lambda f: f.rule, reverse=True)
    assert (failure.rule, misspelling.rule) == ("rule-failed", "invalid-value")
    assert '"unknown-property" failed (KeyError' in failure.message
    assert "private" not in failure.message
    assert check(tmp_path, {CONFIG: '[rules]\nunknown-property = "off"\n', AGENT: agent()}) == []


def test_a_flood_of_one_mistake_is_cut_short_and_says_so(tmp_path):
    starters = [{"text": " "}] * 40
    found = check(tmp_path, {PLUGIN: plugin(capabilities={"conversation_starters": starters})})
    assert [("More like it" in finding.message) for finding in found] == [False] * 24 + [True]


def test_a_flood_of_warnings_does_not_hide_an_error(tmp_path):
    email = {"name": "Email", "shared_mailbox": "nobody", "group_mailboxes": ["nobody"] * 25}
    found = check(tmp_path, with_agent(capabilities=[email, {"name": "Websearch"}]))
    assert [finding.span.text for finding in found if finding.severity == "error"] == ['"Websearch"']


def test_a_slip_of_punctuation_leaves_the_other_rules_running(tmp_path):
    text = as_json(MISSPELT[AGENT]).replace('"Websearch"', '"Websearch",')
    assert rules_of(check(tmp_path, {AGENT: text})) == ["invalid-value", "syntax-error"]


def test_a_broken_file_costs_only_what_rests_on_it(tmp_path):
    found = check(tmp_path, MISSPELT | api("paths:", "paths: ["))
    assert rules_of(found) == ["invalid-value", "syntax-error"]


def test_an_unchanged_description_is_not_checked_again_and_old_snapshots_are_freed(tmp_path, monkeypatch):
    calls = []
    replace_check(monkeypatch, "broken-ref", lambda description: calls.append(1) or ())
    workspace = Workspace([write_project(tmp_path)])
    findings_in(workspace)
    first = weakref.ref(workspace.projects()[0].agent.actions[0].plugin)
    for number in range(3):
        workspace.set_buffer(tmp_path / PLUGIN, as_json(plugin(namespace=f"n{number}")))
        findings_in(workspace)
    gc.collect()
    assert (calls, first()) == ([1], None)


@pytest.mark.parametrize("value", ["http://s3cr3t.example/a/b/c?d", "S3CR3T_x", "s3cr3t" * 40, 's3cr3t"'])
def test_no_finding_shows_a_private_value(tmp_path, value):
    hidden = "${{HIDDEN}}"
    files = (
        card({"type": "Image", "url": hidden}, data_path=hidden)
        | with_agent(
            name=hidden, capabilities=[{"name": hidden}, {"name": "WebSearch", "sites": [{"url": hidden}]}]
        )
        | api("API_URL", "HIDDEN")
        | {f"{ENV}.user": f"HIDDEN={value}\n"}
    )
    files[AGENT]["worker_agents"] = [{"file": hidden}]
    found = check(tmp_path, files, store=True)
    shown = [
        [
            f.message,
            *(r.message for r in f.related),
            *((x.title, *(e.text for e in x.edits)) for x in f.fixes),
        ]
        for f in found
    ]
    assert len(serious(found)) >= 5
    assert "s3cr3t" not in json.dumps(shown).lower()


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)


@settings(max_examples=300)
@given(st.sampled_from([f for f in FAULTS if any(isinstance(v, dict) for v in f.files.values())]), st.data())
def test_no_value_makes_a_rule_fail(tmp_path_factory, fault, data):
    files = {name: json.loads(json.dumps(v)) if isinstance(v, dict) else v for name, v in fault.files.items()}
    holder, key = data.draw(
        st.sampled_from([s for v in files.values() if isinstance(v, dict) for s in slots(v)])
    )
    holder[key] = data.draw(
        st.sampled_from([None, 1, True, "", "\0", "*", "${{NONE}}", "[[a]]", [], {}, [[]], [{}], {"": 1}])
    )
    found = check(tmp_path_factory.mktemp("altered"), files, store=True)
    assert [finding.message for finding in found if finding.rule == "rule-failed"] == []


@pytest.mark.parametrize(
    ("rows", "options", "is_opaque"),
    [
        ([b"\0" + b"\xff" * 8] * 2, {}, True),
        ([b"\0" + b"\xff" * 8, b"\0" + b"\xff" * 7 + b"\0"], {}, False),
        ([b"\1" + b"\xff" * 4 + bytes(4), b"\2" + bytes(8)], {}, True),
        ([b"\3" + b"\xff" * 4 + b"\x80" * 4, b"\4" + bytes(8)], {}, True),
        ([b"\1" + b"\xff" * 4 + bytes(4), b"\4" + bytes(7) + b"\1"], {}, False),
        ([bytes(7)] * 2, {"colour_type": 2}, True),
        ([bytes(3)] * 2, {"colour_type": 3, "extra": [(b"tRNS", b"\0")]}, False),
        ([b"cut"], {}, False),
    ],
)
def test_transparency_is_read_through_each_filter(rows, options, is_opaque):
    assert read_png(image(rows, size=2, **options)) == (2, 2, is_opaque)


def test_the_rule_pages_are_current():
    folder = Path(__file__).parents[2] / "docs" / "rules"
    written = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
    assert written == all_pages(), "Run scripts/generate_rule_pages.py"
