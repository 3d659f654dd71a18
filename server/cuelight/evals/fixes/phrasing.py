"""Sentences for a description, made without a language model: a prompt's intent, but none of its details."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from cuelight.matching.language import is_english, word_set
from cuelight.matching.lexical import Vocabulary, terms, words
from cuelight.project.model import Function
from cuelight.reasoners.arguments import fill_arguments
from cuelight.reasoners.arguments.english import ARTICLES, EVERYDAY, GRAMMAR, PREPOSITIONS
from cuelight.rules.responses.shapes import fields, result_schema

_LEAD_IN = re.compile(
    r"""\b(?: (?:can|could|would|will|may)\ (?:you|i|we)
            | (?:want|need|like|have|going|trying|possible|how)\ to
            | (?:how|where)\ (?:do|should)\ (?:i|we) | help\ (?:me|us)(?:\ to)? | let's | ^please )
        (?:\ (?:please|just|still|also))*\ """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|\S+[@/]\S+')
_TOKEN = re.compile(r"[\w'’-]+|[^\w\s\ud800-\udfff]")  # The stemmer fails on half of a surrogate pair.
_PARTICLES = word_set("aside away back down off out over up")
# Verbs that ask for information, or that say nothing without their object.
_EMPTY_VERBS = word_set(
    "be do find get give got have help know let list make need put remind see show take tell use want"
)
_AUXILIARIES = word_set("are can could did do does is was were will would")
_CALENDAR = word_set(
    """monday tuesday wednesday thursday friday saturday sunday morning afternoon evening night weekend
    today tomorrow yesterday tonight next last first
    one two three four five six seven eight nine ten"""
)
_NO_NOUNS = (
    GRAMMAR
    | _PARTICLES
    | word_set(
        """arent cant didnt doesnt dont isnt wont
        comes goes happens knows looks means needs says seems wants works"""
    )
)
_PLUMBING = ("url", "limit", "offset", "page", "size", "top", "skip", "token", "cursor", "index")
_DETAIL = "…"
_PASTED_WORDS = 5


def additions(function: Function, prompt: str) -> list[str]:
    """Sentences that could follow the description, the most natural first."""
    if not is_english(prompt) or not is_english(function.description):
        return []
    values = _values(function, prompt)
    tokens = _general(function, prompt, values)
    topics = _topics(tokens)
    sentences = []
    if wish := _wish(function, prompt, tokens, topics):
        sentences.append(f"Use it when someone wants to {wish}.")
    if topics and function.read_only is not False:
        sentences.append(
            f"Use it for questions about {_listed([*dict.fromkeys(topics.values())][:2], 'or')}."
        )
    for name, value in values.items():
        if name[2:] and value.islower() and value.replace(" ", "").isalpha() and value.count(" ") < 2:
            sentences.append(f'The {" ".join(words(name))} can be, for example, "{value}".')
    return sentences


def from_name(function: Function) -> str:
    """Such as "Reserves a tool." for reserveTool. Empty when the name does not begin with a verb."""
    verb = next(iter(words(function.name)), "")
    is_verb = verb not in ("post", "put", "patch") and (verb in EVERYDAY or function.read_only is False)
    if not is_verb or not _subject(function):
        return ""
    ending = "es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"
    does = f"{verb[:-1]}ies" if re.search("[^aeiou]y$", verb) else verb + ending
    return f"{does.capitalize()} {_subject(function)}."


def facts(function: Function, prompt: str) -> list[str]:
    """What the schemas say that the function takes and returns, with what the prompt asks about first."""
    if not is_english(function.description):
        return []
    asked, sentences = set(terms(prompt)), []
    for opening, names in (("Takes", function.parameter_nodes), ("Returns", fields(result_schema(function)))):
        spoken = [" ".join(words(name)) for name in names if name[2:]]
        telling = [name for name in spoken if name and name.split()[-1] not in _PLUMBING]
        if telling := sorted(telling, key=lambda name: asked.isdisjoint(terms(name)))[:4]:
            sentences.append(f"{opening} the {_listed(telling, 'and')}.")
    return sentences


def reads_as_description(text: str, before: str, prompt: str) -> bool:
    """False for a text that repeats the prompt or its particulars, or that is no plain statement."""
    asked, written, had = words(prompt), f" {' '.join(words(text))} ", f" {' '.join(words(before))} "
    length = min(_PASTED_WORDS, max(2, math.ceil(len(asked) * 0.7)))
    runs = [" ".join(asked[start : start + length]) for start in range(len(asked) - length + 1)]
    particulars = [*filter(str.isdigit, asked), *(" ".join(words(q)) for q in _QUOTED.findall(prompt))]
    if any(f" {piece} " in written and f" {piece} " not in had for piece in (*runs, *particulars, "i", "my")):
        return False
    return all(text.count(mark) <= before.count(mark) for mark in ("?", "\n", "${{", "$[", "[[", "://"))


def _values(function: Function, prompt: str) -> dict[str, str]:
    """The words that would be arguments. They belong to one request, and not to the function."""
    filled = fill_arguments(function, prompt).arguments
    return {name: value for name, value in filled.items() if isinstance(value, str) and value != prompt}


def _general(function: Function, prompt: str, values: Mapping[str, str]) -> list[str]:
    """The prompt's tokens, with a mark in the place of each quotation, value and slip of the keyboard."""
    own = words(f"{function.name} {function.description} {' '.join(function.parameter_nodes)}")
    vocabulary = Vocabulary(own)
    particular = {word for value in values.values() for word in words(value)} - set(own)

    def kept(token: str) -> str:
        _, trust = vocabulary.term_for(token) or ("", 1)
        return _DETAIL if token in particular or (trust < 1 and token not in EVERYDAY) else token

    # Names keep their capital, which marks them as details. The first word loses its own.
    first, *rest = _TOKEN.findall(_QUOTED.sub(_DETAIL, prompt)) or [""]
    return [kept(token) for token in (first.lower(), *rest)]


def _wish(function: Function, prompt: str, tokens: Sequence[str], topics: Mapping[int, str]) -> str:
    """A verb and its object, when the sentence's shape leaves no doubt that the word is a verb."""
    text = _QUOTED.sub(_DETAIL, prompt)
    lead_ins = list(_LEAD_IN.finditer(text))
    start = len(_TOKEN.findall(text[: lead_ins[-1].end()])) if lead_ins else 0
    verb, *rest = tokens[start:] or [""]
    if not _is_common_word(verb) or not rest:
        return ""
    has_object = rest[0] in ARTICLES | _PARTICLES | {"me", "us", "it"} or any(map(str.isdigit, rest[:2]))
    if not lead_ins and (not has_object or re.search("[^s]s$|..ing$|[^e]ed$", verb)):
        return ""
    clause = list(takewhile(lambda word: word in _PARTICLES or word not in PREPOSITIONS, rest[:4]))
    particle = next((word for word in clause if word in _PARTICLES), "")
    if verb in _EMPTY_VERBS and not particle:
        return ""
    # The verb keeps its own object. A number or a name stands for what the function acts on.
    at = start + 1 + (rest[0] in _PARTICLES | {"me", "us"})
    thing = topics.get(at) or (not any(map(_is_telling, clause)) and _subject(function))
    return " ".join(filter(None, [verb, particle, thing])) if thing else ""


def _topics(tokens: Sequence[str]) -> dict[int, str]:
    """The common nouns that follow an article or a preposition, by the position of that word."""
    topics = {}
    for position, opener in enumerate(tokens):
        if opener not in ARTICLES | PREPOSITIONS | {"many", "much"} or opener == "to":
            continue
        run = list(takewhile(_is_common_word, tokens[position + 1 : position + 4]))
        # What follows a plural is the sentence's verb. So is the last word in "does the shop open".
        run = run[: next((index + 1 for index, word in enumerate(run) if _is_plural(word)), len(run))]
        if position and tokens[position - 1] in _AUXILIARIES and run[1:] and run[-1] in EVERYDAY:
            run.pop()
        while run and (run[-1] in _CALENDAR or run[-1].endswith(("ed", "ly", "able"))):
            run.pop()
        noun = " ".join(run[-2:])
        if not any(map(_is_telling, run[-2:])):
            continue
        if _is_plural(noun) or opener in ("much", "some", "any"):
            topics[position] = noun
        elif opener in ARTICLES:
            topics[position] = f"the {noun}" if opener in ("the", "your") else _with_article(noun)
    return topics


def _is_common_word(token: str) -> bool:
    return token.isalpha() and token.islower() and token not in _NO_NOUNS


def _is_telling(token: str) -> bool:
    everyday = EVERYDAY | _CALENDAR
    return _is_common_word(token) and token not in everyday and token.removesuffix("s") not in everyday


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _subject(function: Function) -> str:
    """What the function acts on, from its name: "a tool" for getToolById."""
    rest = [word for word in words(function.name)[1:] if word not in ARTICLES]
    noun = " ".join(takewhile(_is_common_word, rest))
    return _with_article(noun) if noun else ""


def _with_article(noun: str) -> str:
    if _is_plural(noun) or noun.endswith(("ity", "data", "info", "information", "equipment")):
        return noun
    return f"{'an' if re.match('[aeio]|un[^i]|up|hour', noun) else 'a'} {noun}"


def _listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else items[0]
