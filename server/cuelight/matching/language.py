"""Tells English from other languages, well enough to choose a model for a prompt of three words."""

import regex


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = word_set(
    """a about above after again all also am an and any anyone anything are aren as at be because been
    before being below between both but by can cannot could couldn d did didn do does doesn doing don
    down during each few for from further had has hasn have haven having he her here hers him his how i
    if im in into is isn it its ive just let ll m me might mine more most much must my myself no nor not
    of off on once only or other our ours out over own please pls plz re s same shall she should so some
    something such t than that the their theirs them then there these they this those through to too
    under until up us ve very was wasn we were what whats when where which while who whom whose why will
    with won would you your yours"""
)
_GERMAN = word_set(
    """alle als auf aus bei bin bitte danke das dem den der die diese diesen dieser ein eine einem einen
    einer für gibt guten habe haben hallo heute ich ist kann kannst mein meine meinem meinen meiner mich
    mir mit nach nicht noch oder sie sind über um und uns unsere vom von wann welche welchen welcher
    welches wer wie wir wird wo zu zum zur"""
)
_OTHER = _GERMAN | word_set(
    """al algo algún alguna aquí como con cual cuando cuanto cuantos dame de del desde dime donde el en es
    esa ese esta estas este estos favor gracias hasta hay hola hoy la las lo los mi mis necesito nuestro
    nuestros para pero por puedes que quien quiero se sobre su sus tengo tiene todas todos un una unos y
    ya ai au aujourd aux avec bonjour ce ces cet cette combien dans des du elle est et je le les leur ma
    merci mes moi mon ne nos notre nous ou pas peux pour qu quel quelle quelles quels qui quoi sont suis
    sur tous tout toutes tu une veux vos votre vous che della di gli il sono uma meu minha não você een
    het mijn niet zijn och att"""
)
# English words that are as common in one of the other languages, and so prove nothing.
_SHARED = word_set("a also am an as d has her im in m me no on once s so t us was will")

# They carry meaning, so they are no stop words, but they often open a prompt that has no other clue.
_OTHER_COMMANDS = word_set(
    """abre borra busca cambia cancela cierra crea elimina lista muestra nueva nuevo pon quita affiche
    ajoute annule cherche donne ferme liste mets montre nouveau nouvelle supprime trouve erstelle finde
    gestern gib hol mach melde morgen neue neuen neues schick suche zeig zeige"""
)
# Endings and letter groups that English words all but never have.
_OTHER_SPELLING = regex.compile(r"(?:ungen|keit|heit|lich|ciones|eaux|ieren|iert|idad)$|^ge.{4,}tet$")

# So many words without one of English grammar are in some other language.
_SENTENCE_WORDS = 7

STOP_WORDS = _ENGLISH | _OTHER

_QUOTED = regex.compile(r"\"[^\"]*\"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|\S+[@/_]\S+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+|[¿¡]")
_LATIN = regex.compile(r"[\p{Latin}\p{M}¿¡]+")


def is_english(text: str) -> bool:
    """Counts grammar words and accents outside names and quotations. With no evidence, it is English."""
    english = other = 0.0
    found = _LETTERS.findall(_QUOTED.sub(" ", text))
    plain = [word for word in found if word.islower()]
    if len(plain) >= _SENTENCE_WORDS and _ENGLISH.isdisjoint(map(str.casefold, found)):
        return False
    for position, word in enumerate(found):
        lower = word.casefold()
        if not _LATIN.fullmatch(word):
            other += max(1, len(word) / 2)
        elif position and word[0].isupper() and word != "I":
            other += 0.4 * (not word.isascii()) + 0.5 * bool(_OTHER_SPELLING.search(word, pos=3))
        elif lower in _ENGLISH:
            english += lower not in _SHARED
        elif lower in _OTHER or lower in _OTHER_COMMANDS or not word.isascii():
            other += 1
        elif _OTHER_SPELLING.search(lower):
            other += 0.5
    return other < 0.5 or english >= other


def is_german(text: str) -> bool:
    return not _GERMAN.isdisjoint(_LETTERS.findall(text.casefold())) and not is_english(text)
