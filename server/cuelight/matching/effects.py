"""What a function does to the world, as far as its method, annotations and verb tell."""

from enum import StrEnum

from cuelight.matching.lexical import stem, words
from cuelight.project.model import Function


class Effect(StrEnum):
    READ = "read"
    CREATE = "create"
    UPDATE = "update"
    DELETE = "delete"
    ACT = "act"
    """Any other change: sending, approving, starting."""


_VERBS = {
    Effect.READ: """get list search find fetch retrieve query read show view display lookup look browse return
        check describe render count calculate compute estimate discover explore track download filter
        summarize summarise analyze analyse compare convert translate provide recommend suggest identify""",
    Effect.CREATE: """create add new insert book reserve register log record schedule place make generate
        draft save store upload attach enroll enrol buy purchase write raise file request build charge""",
    Effect.UPDATE: """update edit modify change set patch put rename move assign reassign mark adjust replace
        close resolve reopen renew extend enable disable toggle reschedule configure""",
    Effect.DELETE: """delete remove cancel reject decline revoke void archive clear discard withdraw
        unsubscribe unpublish purge drop""",
    Effect.ACT: """send submit approve confirm commit publish share start stop restart run execute trigger
        play pay transfer notify merge deploy sign reset forward invite lock refund""",
}
_EFFECT_OF_VERB = {stem(verb): effect for effect, verbs in _VERBS.items() for verb in verbs.split()}
_VERB_FORMS = {verb for verbs in _VERBS.values() for verb in verbs.split()}
_EFFECT_OF_METHOD = {"PUT": Effect.UPDATE, "PATCH": Effect.UPDATE, "DELETE": Effect.DELETE}


def verb_effect(word: str) -> Effect | None:
    return _EFFECT_OF_VERB.get(stem(word)) if word in _VERB_FORMS else None


def declared_effect(function: Function) -> Effect | None:
    """None when nothing tells. A verb outranks POST, which many APIs use for searches too."""
    if function.read_only:
        return Effect.READ
    method = function.operation.method if function.operation else ""
    opening = words(function.description[:100])[:1]
    told = [
        *map(verb_effect, words(function.name)),
        _EFFECT_OF_METHOD.get(method),
        *(_EFFECT_OF_VERB.get(stem(word)) for word in opening),
    ]
    if method in _EFFECT_OF_METHOD or (function.read_only is False and not method):
        return next((effect for effect in told if effect not in (None, Effect.READ)), Effect.ACT)
    return next(filter(None, told), None)
