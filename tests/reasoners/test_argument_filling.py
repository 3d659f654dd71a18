"""Each kind of value, from a prompt and a schema."""

import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from cuelight.project.workspace import load_project
from cuelight.reasoners.arguments import fill_arguments
from support.functions import project_with_tools, tool
from support.previews import api
from support.projects import API, write_project

WEDNESDAY = date(2026, 3, 11)
TEXT = {"type": "string"}
INTEGER = {"type": "integer"}
FLAG = {"type": "boolean"}
DATE = {"type": "string", "format": "date"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def many(items):
    return {"type": "array", "items": items}


@pytest.fixture
def fill(tmp_path):
    def run(prompt, properties, required=(), name="handleRequest"):
        project = project_with_tools(tmp_path, [tool(name, "Does its job.", properties, required)])
        return fill_arguments(project.agent.functions[0], prompt, today=WEDNESDAY)

    return run


@pytest.mark.parametrize(
    ("prompt", "properties", "expected"),
    [
        ("those in progress", {"state": {"enum": ["notStarted", "inProgress"]}}, {"state": "inProgress"}),
        ("anything but not closed", {"state": {"enum": ["open", "closed"]}}, {}),
        ("open ticket 5", {"id": INTEGER, "status": TEXT}, {"id": 5}),
        ("put it on hold", {"state": INTEGER | {"description": "1 (New), 3 (On Hold)"}}, {"state": 3}),
        (
            "a poster in matte",
            {"finish": TEXT | {"description": "Can be matte or gloss."}},
            {"finish": "matte"},
        ),
        ("twenty-one days", {"days": INTEGER}, {"days": 21}),
        ("amount $1,250.50", {"amount": {"type": "number"}}, {"amount": 1250.5}),
        ("set it to -4 degrees", {"degrees": INTEGER}, {"degrees": -4}),
        ("wait 15 min", {"delaySeconds": INTEGER}, {"delaySeconds": 900}),
        ("rating 9", {"rating": INTEGER | {"maximum": 5}}, {}),
        ("2.5 days", {"days": INTEGER}, {}),
        (
            "lesson 18 of course 4412",
            {"courseId": INTEGER, "lessonId": INTEGER},
            {"courseId": 4412, "lessonId": 18},
        ),
        ("look at 007", {"id": TEXT}, {"id": "007"}),
        ("see AB-1 or ZZ99", {"code": TEXT | {"pattern": "^[A-Z]{2}[0-9]{2}$"}}, {"code": "ZZ99"}),
        (
            "with comments, no photos",
            {"includeComments": FLAG, "photos": FLAG},
            {"includeComments": True, "photos": False},
        ),
        ("without archived ones", {"excludeArchived": FLAG}, {"excludeArchived": True}),
        ("set notify to false", {"notify": FLAG}, {"notify": False}),
        ("mail a.b+c@example.com.", {"email": TEXT}, {"email": "a.b+c@example.com"}),
        ("read (https://example.com/a?b=1).", {"url": TEXT}, {"url": "https://example.com/a?b=1"}),
        ("what does Seán O'Brien own?", {"owner": TEXT}, {"owner": "Seán O'Brien"}),
        ("jobs of Jose\u0301 Nun\u0303ez", {"owner": TEXT}, {"owner": "Jose\u0301 Nun\u0303ez"}),
        ("use key ${{SECRET_KEY}}", {"apiKey": TEXT}, {"apiKey": "${{SECRET_KEY}}"}),
        ("over the past 60 days", {"days": INTEGER}, {"days": 60}),
        ("a budget of 2.5 million", {"budget": INTEGER}, {"budget": 2_500_000}),
        ("Karin's jobs", {"assignedTo": TEXT}, {"assignedTo": "Karin"}),
        ("near SW1A 1AA", {"location": TEXT}, {"location": "SW1A 1AA"}),
        (
            "rename 2 to 'It's due 4 May'",
            {"id": INTEGER, "title": TEXT, "due": DATE},
            {"id": 2, "title": "It's due 4 May"},
        ),
        ("search for “東京 タワー”", {"query": TEXT}, {"query": "東京 タワー"}),
        ("ids 3, 4 and 9", {"ids": many(INTEGER)}, {"ids": [3, 4, 9]}),
        ("tags billing, legal and sales", {"tags": many(TEXT)}, {"tags": ["billing", "legal", "sales"]}),
        ("limit 5", {"limit": {"anyOf": [INTEGER, {"type": "null"}]}}, {"limit": 5}),
        ("id 5", {"id": INTEGER | {"readOnly": True}}, {}),
        (
            "ship to Oslo, zip code 0150",
            {"address": record(city=TEXT, zipCode=TEXT)},
            {"address": {"city": "Oslo", "zipCode": "0150"}},
        ),
        (
            "two lasagnas and an espresso",
            {"dishes": many(record(["name", "quantity"], name=TEXT, quantity=INTEGER))},
            {"dishes": [{"name": "lasagnas", "quantity": 2}, {"name": "espresso", "quantity": 1}]},
        ),
    ],
)
def test_values(fill, prompt, properties, expected):
    assert fill(prompt, properties).arguments == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("on March 3rd, 2025", "2025-03-03"),
        ("on the 5th of Sept", "2026-09-05"),
        ("on 4/5/2026", "2026-04-05"),
        ("el 4/5/2026 por favor", "2026-05-04"),
        ("Friday", "2026-03-13"),
        ("next Wednesday", "2026-03-18"),
        ("last Wednesday", "2026-03-04"),
        ("Friday next week", "2026-03-20"),
        ("in a month", "2026-04-11"),
        ("by the end of the quarter", "2026-03-31"),
        ("on 30 February", None),
        ("may I have 6 of them", None),
    ],
)
def test_dates(fill, prompt, expected):
    assert fill(prompt, {"day": DATE}).arguments.get("day") == expected


def test_a_date_is_written_as_the_schema_asks(fill):
    described = {"date": TEXT | {"description": "In the format DD.MM.YYYY."}, "time": TEXT}
    assert fill("tomorrow at 4:30 pm", described).arguments == {"date": "12.03.2026", "time": "16:30"}
    instant = TEXT | {"format": "date-time"}
    call = fill("Friday from 2 to 4pm", {"start": record(dateTime=instant), "end": record(dateTime=instant)})
    assert re.fullmatch(r"2026-03-13T14:00:00[+-]\d\d:\d\d", call.arguments["start"]["dateTime"])
    assert call.arguments["end"]["dateTime"].startswith("2026-03-13T16:00:00")


def test_labelled_texts_go_to_their_own_parameters(fill):
    properties = {"title": TEXT, "description": TEXT, "priority": {"enum": ["low", "high"]}}
    call = fill(
        "New issue, title is Leaking roof, description: water in the attic, priority high",
        properties,
        name="createIssue",
    )
    assert call.arguments == {
        "title": "Leaking roof",
        "description": "water in the attic",
        "priority": "high",
    }


@pytest.mark.parametrize(
    "prompt", ["do it", "please sort this out for me", "is the build green?", "keep that one for two weeks"]
)
def test_a_required_value_is_never_invented(fill, prompt):
    properties = {
        "repo": TEXT | {"example": "octo/demo"},
        "itemId": INTEGER,
        "kind": {"enum": ["bug", "story"]},
        "due": DATE,
        "owner": record(["email"], email=TEXT),
    }
    call = fill(prompt, properties, properties)
    assert call.arguments == {}
    assert call.missing == ("repo", "itemId", "kind", "due", "owner.email")


def test_only_a_required_parameter_gets_its_default_and_each_value_has_an_origin(fill):
    properties = {"days": INTEGER, "version": TEXT | {"default": "v2"}, "limit": INTEGER | {"default": 10}}
    call = fill("keep it for three days", properties, ["version"])
    assert call.arguments == {"days": 3, "version": "v2"}
    assert call.origins == {"days": 'from "three" in the prompt', "version": "the schema's default"}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    properties = {
        "id": INTEGER,
        "title": TEXT,
        "query": TEXT | {"maxLength": 20},
        "owner": TEXT,
        "city": TEXT,
        "year": INTEGER,
        "hours": {"type": "number", "minimum": 0},
        "start": TEXT | {"format": "date-time"},
        "end": TEXT | {"format": "date-time"},
        "since": INTEGER | {"description": "Unix time."},
        "status": {"enum": ["open", "closed", 3, None]},
        "urgent": FLAG,
        "tags": many(TEXT),
        "lines": many(record(name=TEXT, quantity=INTEGER)),
    }
    project = project_with_tools(
        tmp_path_factory.mktemp("all"), [tool("createJob", "Creates a job.", properties)]
    )
    return project.agent.functions[0]


PIECES = [
    "the",
    "a",
    "of",
    "to",
    "from",
    "in",
    "at",
    "on",
    "and",
    "not",
    "is",
    "le",
    "la",
    "der",
    "und",
    "de",
    "que",
    "-",
    ",",
    ".",
    ":",
    "?",
    '"',
    "'",
    "«",
    "»",
    "(",
    "$",
    "#",
    "\n",
    "0",
    "7",
    "12",
    "31",
    "99",
    "2026",
    "0001\n",
    "",
    "",
    "",
    "9999-12-31",
    "2026-02-30",
    "1.5",
    "1,000",
    "3pm",
    "23:59",
    "5th",
    "one",
    "twenty",
    "half",
    "²",
    "٣",
    "½",
    "ß",
    "İ",
    "😀",
    "May",
    "Friday",
    "next",
    "last",
    "ago",
    "day",
    "years",
    "hours\n",
    "",
    "",
    "",
    "title",
    "tags",
    "urgent",
    "open",
    "Ana",
    "Von",
    "web-app",
    "a@b.co",
    "https://a.example",
    "l'an",
    "ciérralo",
    "2026-03-01T10:00:00Z",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map(" ".join))
def test_any_prompt_gives_arguments_that_the_schema_accepts(everything, prompt):
    call = fill_arguments(everything, prompt, today=WEDNESDAY)
    Draft7Validator(everything.input_schema).validate(call.arguments)
    assert call.origins.keys() == call.arguments.keys()


@pytest.mark.parametrize(
    ("prompt", "properties", "expected"),
    [
        (
            "Who is Cisco certified?",
            {"employeeName": TEXT, "certification": TEXT},
            {"certification": "Cisco"},
        ),
        ("Show each project based on its plan", {"projectName": TEXT}, {}),
        ("Show clinics in my area", {"address": TEXT}, {}),
        ("Show the parts in a table", {"category": TEXT}, {}),
        ("Keep it for two weeks", {"days": INTEGER}, {"days": 14}),
        ("Show those from a week ago", {"days": INTEGER, "since": DATE}, {"since": "2026-03-04"}),
        ("Log half an hour", {"hours": {"type": "number"}}, {"hours": 0.5}),
        ("Log half an hour", {"hours": INTEGER}, {}),
        ("Log two and a half hours", {"hours": {"type": "number"}}, {"hours": 2.5}),
        ("Wait an hour and a half", {"hours": {"type": "number"}}, {"hours": 1.5}),
        ("Order a dozen units", {"quantity": INTEGER}, {"quantity": 12}),
        ("Those of the last two days", {"maxResults": INTEGER, "maxHoursOld": INTEGER}, {"maxHoursOld": 48}),
        ("Those sold since Monday", {"startDate": DATE}, {"startDate": "2026-03-09"}),
        ("Those sold since November", {"startDate": DATE}, {"startDate": "2025-11-01"}),
        ("Those sold in Q3 2025", {"from": DATE, "to": DATE}, {"from": "2025-07-01", "to": "2025-09-30"}),
        ("Those sold in quarter Q3", {"quarter": TEXT}, {"quarter": "Q3"}),
        ("Who knows .NET", {"skill": TEXT}, {"skill": ".NET"}),
        ("Call listClinicParts Fabrikam", {"supplierName": TEXT}, {"supplierName": "Fabrikam"}),
        ("Keep it for a week", {"days": INTEGER}, {"days": 7}),
        ("Keep it for a fortnight", {"days": INTEGER}, {"days": 14}),
    ],
)
def test_turns_of_phrase_are_read_as_such(fill, prompt, properties, expected):
    assert fill(prompt, properties, name="listClinicParts").arguments == expected


def test_the_name_of_the_api_is_no_filter(tmp_path):
    files = api({"parameters": [{"name": "owner", "in": "query", "schema": TEXT}]})
    files[API]["info"]["title"] = "Fabrikam service"
    [function] = load_project(write_project(tmp_path, files)).agent.functions
    assert fill_arguments(function, "List the Fabrikam things").arguments == {}
    assert fill_arguments(function, "List the things, owner: Fabrikam").arguments == {"owner": "Fabrikam"}
