"""The built-in reasoner in whole conversations, with the real matcher and mocked calls."""

import json
from datetime import date

import pytest

from cuelight.reasoners.builtin import BuiltinReasoner
from support.functions import project_with_tools, tool
from support.knowledge import agent_with

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}
STATUS = {"type": "string", "enum": ["open", "closed"]}
TOOLS = [
    tool(
        "listTickets",
        "Lists the support tickets of a customer.",
        {"customer": TEXT, "status": STATUS},
        read_only=True,
    ),
    tool("getTicket", "Shows the details of one ticket.", {"id": NUMBER}, ["id"], read_only=True),
    tool("closeTicket", "Closes a ticket.", {"ticketId": NUMBER}, ["ticketId"]),
    tool("createTicket", "Creates a new ticket.", {"title": TEXT}, ["title"]),
    tool(
        "billHours",
        "Bills hours of work to a project.",
        {"project": TEXT | {"description": "The project to charge."}, "hours": NUMBER},
        ["project", "hours"],
    ),
    tool("listOutages", "Lists the current service outages.", {}, read_only=True),
]
TICKETS = [
    {"id": 31, "title": "Printer jam", "status": "open", "url": "https://desk.example/31"},
    {"id": 47, "title": "Slow laptop", "status": "open", "url": "https://desk.example/47"},
]


def pinned(**mocks):
    tables = (f"[mocks.{name}]\n{setting}\n" for name, setting in mocks.items())
    return {"cuelight.toml": "".join(tables)}


@pytest.fixture
def ask(converse, tmp_path):
    files = pinned(listTickets='file = "tickets.json"') | {"tickets.json": json.dumps({"results": TICKETS})}
    return converse(project_with_tools(tmp_path, TOOLS, files), BuiltinReasoner(lambda: date(2026, 3, 11)))


def made(turn):
    return [(selected.function, selected.arguments) for selected in turn.selected]


async def test_asks_for_missing_values_and_takes_them_one_at_a_time(ask):
    turn = await ask("I want to bill some hours")
    assert turn.selected[0].missing == ("project", "hours")
    assert "• project: The project to charge." in turn.reply
    turn = await ask("blue harbour")
    assert turn.reply == 'To call billHours I need a value for "hours".'
    turn = await ask("six")
    assert made(turn) == [("billHours", {"project": "blue harbour", "hours": 6})]
    assert turn.selected[0].origins["hours"] == 'from "six" in the prompt'
    assert "earlier prompt" in turn.selected[0].origins["project"]
    assert turn.executions[0].status == "ok"


@pytest.mark.parametrize(
    "answer", ["Contoso, 4", "4 hours on Contoso", "the project is Contoso and it was four hours"]
)
async def test_one_answer_can_give_several_values(ask, answer):
    await ask("I want to bill some hours")
    assert made(await ask(answer)) == [("billHours", {"project": "Contoso", "hours": 4})]


@pytest.mark.parametrize("answer", ["The VPN drops every 5 minutes", "Replace the toner"])
async def test_free_text_is_taken_whole(ask, answer):
    await ask("Create a new ticket")
    assert made(await ask(answer)) == [("createTicket", {"title": answer})]


async def test_an_answer_of_the_wrong_type_is_asked_for_again(ask):
    await ask("Close a ticket")
    assert (await ask("banana")).selected[0].missing == ("ticketId",)
    assert made(await ask("#12")) == [("closeTicket", {"ticketId": 12})]


async def test_a_new_request_or_a_withdrawal_drops_the_question(ask):
    await ask("Create a new ticket")
    assert made(await ask("List the current outages")) == [("listOutages", {})]
    await ask("Close a ticket")
    assert made(await ask("Show the details of ticket 9")) == [("getTicket", {"id": 9})]
    await ask("Create a new ticket")
    turn = await ask("Never mind")
    assert not turn.selected and "won't call createTicket" in turn.reply


@pytest.mark.parametrize(
    "prompt",
    ["and for Contoso?", "What about Contoso", "¿y para Contoso?", "et pour Contoso ?", "Und für Contoso?"],
)
async def test_a_follow_up_changes_one_value(ask, prompt):
    await ask("List the open support tickets of customer Fabrikam")
    assert made(await ask(prompt)) == [("listTickets", {"customer": "Contoso", "status": "open"})]


async def test_a_follow_up_can_narrow_and_can_move_on(ask):
    await ask("List the support tickets of customer Fabrikam")
    assert made(await ask("only the closed ones")) == [
        ("listTickets", {"customer": "Fabrikam", "status": "closed"})
    ]
    assert made(await ask("and the current outages?")) == [("listOutages", {})]


@pytest.mark.parametrize("prompt", ["thanks!", "and that's all", "ok, just wonderful", "For now, goodbye"])
async def test_small_talk_does_not_repeat_a_write(ask, prompt):
    await ask("Bill 3 hours to the Contoso project")
    assert all(run.status != "ok" for run in (await ask(prompt)).executions if run.function == "billHours")


@pytest.mark.parametrize(
    "prompt", ["close it", "please close that one", "ciérralo", "ferme-le", "Schließ es"]
)
async def test_a_pronoun_means_the_last_thing(ask, prompt):
    await ask("Show the details of ticket 88")
    turn = await ask(prompt)
    assert made(turn) == [("closeTicket", {"ticketId": 88})]
    assert turn.selected[0].origins == {"ticketId": "from the earlier call to getTicket"}


@pytest.mark.parametrize("prompt", ["close the second one", "close the last one", "close the laptop ticket"])
async def test_a_result_is_picked_by_place_or_by_name(ask, prompt):
    await ask("List the support tickets of customer Fabrikam")
    turn = await ask(prompt)
    assert made(turn) == [("closeTicket", {"ticketId": 47})]
    assert "mocked result of listTickets" in turn.selected[0].origins["ticketId"]


async def test_it_is_not_guessed_among_several(ask):
    await ask("Show the details of ticket 88")
    await ask("List the support tickets of customer Fabrikam")
    assert (await ask("close it")).selected[0].missing == ("ticketId",)
    assert made(await ask("the first one")) == [("closeTicket", {"ticketId": 31})]


@pytest.mark.parametrize("prompt", ["Close a ticket", "Close the printer ticket"])
async def test_another_ticket_is_not_the_last_one(ask, prompt):
    await ask("Show the details of ticket 88")
    assert (await ask(prompt)).selected[0].missing == ("ticketId",)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (
            "Close ticket 5 and list the current outages",
            [("closeTicket", {"ticketId": 5}), ("listOutages", {})],
        ),
        (
            "Are there outages? Also bill 2 hours to Contoso.",
            [("listOutages", {}), ("billHours", {"project": "Contoso", "hours": 2})],
        ),
        (
            "Show the details of ticket 5, then close it",
            [("getTicket", {"id": 5}), ("closeTicket", {"ticketId": 5})],
        ),
        (
            "Show the details of ticket 12 and close ticket 14",
            [("getTicket", {"id": 12}), ("closeTicket", {"ticketId": 14})],
        ),
        (
            "Close ticket 5 and close ticket 6",
            [("closeTicket", {"ticketId": 5}), ("closeTicket", {"ticketId": 6})],
        ),
        ("Close tickets 5 and 7", [("closeTicket", {"ticketId": 5}), ("closeTicket", {"ticketId": 7})]),
        ("Close tickets 5, 6 and 7", [("closeTicket", {"ticketId": n}) for n in (5, 6, 7)]),
        (
            "Bill 3 hours to Contoso and 2 hours to Adatum",
            [
                ("billHours", {"project": "Contoso", "hours": 3}),
                ("billHours", {"project": "Adatum", "hours": 2}),
            ],
        ),
        (
            "Cierra el ticket 5 y muestra los tickets de Contoso",
            [("closeTicket", {"ticketId": 5}), ("listTickets", {"customer": "Contoso"})],
        ),
    ],
)
async def test_two_requests_make_two_calls(ask, prompt, expected):
    assert made(await ask(prompt)) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "Show the details of ticket 5 and give me the gist",
        'Create a new ticket "Restart the server and close ticket 5"',
        "Create a new ticket: check the cables and list the outages",
        "I was on site all day. Can you bill 8 hours to Contoso?",
        "Can you help me? List the current outages.",
    ],
)
async def test_one_request_is_not_split(ask, prompt):
    assert len(made(await ask(prompt))) == 1


async def test_the_reply_lists_results_with_citations_and_owns_up_to_the_mock(ask):
    turn = await ask("List the support tickets of customer Fabrikam")
    assert turn.reply.splitlines() == [
        "listTickets (customer: Fabrikam) returned 2 results:",
        "1. Printer jam (id: 31; status: open) [1]",
        "2. Slow laptop (id: 47; status: open) [2]",
        "",
        "The data is mocked: nothing was sent, and nothing has changed.",
    ]
    assert [source.url for source in turn.citations] == [ticket["url"] for ticket in TICKETS]


async def test_a_failure_is_reported_as_one(converse, tmp_path):
    turn = await converse(project_with_tools(tmp_path, TOOLS, pinned(closeTicket="status = 500")))(
        "Close ticket 5"
    )
    assert turn.reply.startswith("I have no result from closeTicket (ticket id: 5).")
    assert "mocked" in turn.reply


async def test_an_edit_between_question_and_answer_counts(ask, tmp_path):
    await ask("Bill hours to the Contoso project")
    renamed = tool("billHours", "Bills hours of work.", {"hours": NUMBER}, ["hours"])
    assert made(await ask("3", project_with_tools(tmp_path / "edited", [renamed]))) == [
        ("billHours", {"hours": 3})
    ]


async def test_knowledge_is_quoted_with_a_citation_and_nothing_is_made_up(converse, tmp_path):
    embedded = {"name": "EmbeddedKnowledge", "files": [{"file": "ferns.txt"}, {"file": "cacti.txt"}]}
    files = {
        "appPackage/ferns.txt": "Ferns need watering twice a week.",
        "appPackage/cacti.txt": "Cacti need watering once a month.",
    }
    ask = converse(agent_with(tmp_path, [embedded, "GraphicArt"], files=files))
    turn = await ask("How often do ferns need watering?")
    assert "[1]:\nFerns need watering twice a week." in turn.reply
    assert turn.citations[0].file.endswith("ferns.txt")
    assert "once a month" in (await ask("and cacti?")).reply
    turn = await ask("Draw a picture of a dragon")
    assert turn.reply.startswith("I chose GraphicArt.") and not turn.citations


async def test_a_search_in_words_of_its_own_is_one_of_two_requests(converse, tmp_path):
    tools = [
        tool("searchParts", "Searches the parts by keyword.", {"keyword": TEXT}, ["keyword"], read_only=True),
        tool("getPart", "Shows one part.", {"partId": NUMBER}, ["partId"], read_only=True),
    ]
    turn = await converse(project_with_tools(tmp_path, tools))("find a gasket and show part 4")
    assert made(turn) == [("searchParts", {"keyword": "gasket"}), ("getPart", {"partId": 4})]


async def test_a_follow_up_replaces_the_value_that_was_given(converse, tmp_path):
    tools = [tool("listStaff", "Lists staff.", {"employeeName": TEXT, "skill": TEXT}, read_only=True)]
    ask = converse(project_with_tools(tmp_path, tools))
    await ask("List staff with Rust skills")
    assert made(await ask("and for Kotlin?")) == [("listStaff", {"skill": "Kotlin"})]
