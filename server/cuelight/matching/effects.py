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
# Spanish, French and German imperatives, as they open a prompt.
_COMMANDS = {
    Effect.READ: """muestra muéstrame enséñame busca busco encuentra lista dame dime consulta
        affiche montre cherche trouve liste donne dis zeig zeige suche such finde liste hol""",
    Effect.CREATE: """crea añade agrega reserva registra anota apunta guarda programa inscríbeme
        crée ajoute réserve enregistre planifie inscris erstelle erstell füge buche buch reserviere notiere
        speichere trag trage leg lege""",
    Effect.UPDATE: """cambia actualiza modifica edita renombra mueve asigna reasigna marca cierra corrige
        modifie renomme déplace attribue réattribue marque ferme clôture ändere aktualisiere bearbeite
        verschiebe markiere schließ schließe setz setze weise""",
    Effect.DELETE: """borra elimina cancela quita anula rechaza retira supprime annule enlève retire efface
        refuse lösch lösche entferne storniere streiche""",
    Effect.ACT: """envía manda aprueba confirma publica comparte reinicia paga envoie approuve valide confirme
        publie partage redémarre soumets schick schicke sende genehmige bestätige veröffentliche starte""",
}
_EFFECT_OF_COMMAND = {word: effect for effect, commands in _COMMANDS.items() for word in words(commands)}
_EFFECT_OF_METHOD = {"PUT": Effect.UPDATE, "PATCH": Effect.UPDATE, "DELETE": Effect.DELETE}


def verb_effect(word: str) -> Effect | None:
    return _EFFECT_OF_VERB.get(stem(word)) if word in _VERB_FORMS else None


def command_effect(word: str) -> Effect | None:
    return verb_effect(word) or _EFFECT_OF_COMMAND.get(word)


def declared_effect(function: Function) -> Effect | None:
    """None when nothing tells. A verb outranks POST, which many APIs use for searches too."""
    if function.read_only:
        return Effect.READ
    method = function.operation.method if function.operation else ""
    told = [*map(verb_effect, words(function.name)), _EFFECT_OF_METHOD.get(method)]
    if function.read_only is False:
        # It may change things, and the description's verb says how. Alone, that verb proves too little:
        # a tool that does many things opens with just one of them.
        told += [_EFFECT_OF_VERB.get(stem(word)) for word in words(function.description[:100])[:1]]
    if method in _EFFECT_OF_METHOD or (function.read_only is False and not method):
        return next((effect for effect in told if effect not in (None, Effect.READ)), Effect.ACT)
    return next(filter(None, told), None)
