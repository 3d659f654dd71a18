"""A run as text, JSON and JUnit."""

import json
import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

from attrs import asdict

from cuelight.evals.expectations import describe_actual, describe_expected
from cuelight.evals.results import Reason, StepResult, SuiteRun, TestResult
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.wording import counted, shortened
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

SKIPPED = 'It has no expectation under "extensions.cuelight".'

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MARKS = {"passed": "pass", "failed": "FAIL", "skipped": "skip"}


def as_text(run: SuiteRun, paths: Paths) -> str:
    lines = [f"note  {_located(note, paths)}" for note in run.notes]
    for result in run.results:
        close = result.status == "passed" and any(s.close_call and s.step.expected for s in result.steps)
        lines.append(f"{_MARKS[result.status]}  {shortened(result.name, 200)}{'  (close call)' * close}")
        lines += [f"      {line}" for line in failure_lines(result, paths)]
    if run.unreached:
        names = ", ".join(function.name for function in run.unreached)
        lines += ["", f"No test reaches {counted(len(run.unreached), 'function')}: {names}"]
    return "\n".join([*lines, "", f"{run.summary} in {run.seconds:.1f} s.", run.provenance, ""])


def as_json(run: SuiteRun, paths: Paths) -> str:
    report = {
        "agent": run.agent.name,
        "reasoner": run.reasoner,
        "model": run.model,
        "mocked": True,
        "summary": {status: run.count(status) for status in ("passed", "failed", "skipped")},
        "seconds": round(run.seconds, 3),
        "tests": [
            {
                "name": result.name,
                "status": result.status,
                **_place(result.test.node.span, paths),
                "problems": [_reason(problem, paths) for problem in result.problems],
                "turns": [_turn(step, paths) for step in result.steps],
            }
            for result in run.results
        ],
        "unreached": [
            {"function": f.name, "action": f.action_id, **_place(f.name_node.span, paths)}
            for f in run.unreached
        ],
        "notes": [_reason(note, paths) for note in run.notes],
    }
    return json.dumps(report, indent=2) + "\n"


def as_junit(run: SuiteRun, paths: Paths) -> str:
    errors = sum(bool(result.problems) for result in run.results)
    totals = {
        "name": run.agent.name,
        "tests": str(len(run.results)),
        "failures": str(run.count("failed") - errors),
        "errors": str(errors),
        "skipped": str(run.count("skipped")),
        "time": f"{run.seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals)
    properties = ElementTree.SubElement(suite, "properties")
    unreached = ", ".join(function.name for function in run.unreached)
    for name, value in {"reasoner": run.reasoner, "model": run.model, "unreached": unreached}.items():
        ElementTree.SubElement(properties, "property", name=name, value=value)
    for result in run.results:
        span = result.test.node.span
        case = ElementTree.SubElement(suite, "testcase", name=result.name, classname=run.agent.name)
        case.attrib |= {
            "file": paths.show(span.path),
            "line": str(span.line),
            "time": f"{result.seconds:.3f}",
        }
        if result.status == "skipped":
            ElementTree.SubElement(case, "skipped", message=SKIPPED)
        elif result.status == "failed":
            message = result.problems[0].message if result.problems else headline(result.failures[0])
            failure = ElementTree.SubElement(case, "error" if result.problems else "failure", message=message)
            failure.text = "\n".join(failure_lines(result, paths))
    output = [run.provenance, *(_located(note, paths) for note in run.notes)]
    ElementTree.SubElement(suite, "system-out").text = "\n".join(output)
    ElementTree.indent(root)
    xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


FORMATS: dict[str, Callable[[SuiteRun, Paths], str]] = {"text": as_text, "json": as_json, "junit": as_junit}


def headline(failure: StepResult) -> str:
    assert failure.step.expected
    return f"Expected {describe_expected(failure.step.expected)}, but got {describe_actual(failure.outcome)}."


def failure_lines(result: TestResult, paths: Paths) -> Iterator[str]:
    yield from (_located(problem, paths) for problem in result.problems)
    for number, played in enumerate(result.steps, 1):
        step = played.step
        if played.differences and step.expected:
            turn = f"turn {number}: {' '.join(step.prompt.split())}" if len(result.steps) > 1 else ""
            yield f"{_where(step.place, paths)} {turn}".strip()
            yield f"expected: {describe_expected(step.expected)}"
            yield f"actual:   {describe_actual(played.outcome)}"
            yield from (_located(reason, paths) for reason in played.reasons)


def _turn(played: StepResult, paths: Paths) -> dict[str, Json]:
    step, outcome = played.step, played.outcome
    return {
        "prompt": step.prompt,
        "status": "failed" if played.differences else "passed" if step.expected else "skipped",
        "expected": step.expected.written() if step.expected else None,
        "actual": {
            "functions": [call.function for call in outcome.calls],
            "arguments": [call.arguments for call in outcome.calls],
            "capabilities": outcome.capabilities,
        },
        "close_call": played.close_call,
        "explanation": [_reason(reason, paths) for reason in played.reasons],
    }


def _reason(reason: Reason, paths: Paths) -> dict[str, Json]:
    return {"message": reason.message, **_place(reason.place, paths)}


def _place(span: Span | None, paths: Paths) -> dict[str, Json]:
    place = paths.place(span)
    return asdict(place) if place else {}


def _where(span: Span | None, paths: Paths) -> str:
    return f"{paths.show(span.path)}:{span.line}" if span else ""


def _located(reason: Reason, paths: Paths) -> str:
    return f"{reason.message} ({_where(reason.place, paths)})" if reason.place else reason.message
