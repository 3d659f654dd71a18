import pytest

from cuelight.matching.cues import Kind, parameter_kind, values_in
from cuelight.matching.language import is_english
from cuelight.matching.lexical import LexicalIndex, terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("getHTTPStatus_v2", ["get", "http", "status", "v", "2"]),
        ("list-userIDs", ["list", "user", "ids"]),
        ("Größe ändern", ["grösse", "ändern"]),
        ("cafe\u0301", ["café"]),
        ("犬の", ["犬", "の"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_terms_ignore_grammar_and_accents():
    assert terms("the booked cafés") == terms("booking a cafe")


def test_rare_words_outweigh_common_ones_and_a_slip_is_forgiven():
    index = LexicalIndex(["dog food", "dog vaccination", "dog bed"])
    best, *others = index.search("dog vacination", limit=5)
    assert (best.position, best.words) == (1, ("dog", "vacination"))
    assert all(hit.coverage < best.coverage / 2 for hit in others)
    assert index.search("parrot", limit=5) == []


@pytest.mark.parametrize("text", ["close 12", "orders for José Müller", 'send "où est la gare" to Ana', ""])
def test_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text", ["cierra el 12", "mes commandes", "Zeig Bestellungen", "注文を見せて", "мои заказы"]
)
def test_not_english(text):
    assert not is_english(text)


def test_values_are_typed_once_each():
    prompt = (
        'give INC-204 and 7 to Ana Ruiz for 3 hours on 2 May, cc a.b@c.example, "call 9" https://x.example/1'
    )
    assert [(kind, prompt[start:end]) for kind, start, end in values_in(prompt)] == [
        (Kind.ID, "INC-204"),
        (Kind.ID, "7"),
        (Kind.NAME, "Ana Ruiz"),
        (Kind.NUMBER, "3 hours"),
        (Kind.DATE, "2 May"),
        (Kind.EMAIL, "a.b@c.example"),
        (Kind.TEXT, '"call 9"'),
        (Kind.URL, "https://x.example/1"),
    ]


@pytest.mark.parametrize(
    ("name", "schema", "kind"),
    [
        ("course_id", {"type": "integer"}, Kind.ID),
        ("hours", {"type": "number"}, Kind.NUMBER),
        ("pageSize", {"type": "integer"}, None),
        ("to", {"type": "string", "format": "email"}, Kind.EMAIL),
        ("assignedTo", {"type": "string"}, Kind.NAME),
    ],
)
def test_parameter_kinds(name, schema, kind):
    assert parameter_kind(name, schema) is kind
