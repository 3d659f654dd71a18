"""What the filler knows of English. Other languages are glossed into these words first."""

from cuelight.matching.language import word_set

ARTICLES = word_set("the a an some any my our your his her their its this these those all every each which")
PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind below between by during for
    from in inside into near of off on onto out over per regarding since than through till to toward towards
    under until up upon via with within without"""
)
SENTENCE_ENDS = word_set(". ? ! ;") | {"\n"}
CURRENCIES = word_set("dollar euro pound")
TEXT_MARKERS = word_set(": saying says because titled entitled called named")
NEGATIONS = word_set("no not without never neither nor non except exclude excluding skip omit hide disable")


# Words that carry grammar. They never start or end a value.
GRAMMAR = (
    ARTICLES
    | PREPOSITIONS
    | word_set(
        """_ 's i me we us you he him she it they them that there here who whom whose what when where why
        how and or but nor so if then because while whether though although also too not no yes am is are
        was were be been being do does did done have has had having can could will would shall should may
        might must im ive id_ ill youre whats whos wheres hows thats theres lets let please pls plz kindly
        thanks thank hi hey hello ok okay oh well just only even still already yet again ever never now very
        really quite rather more most less least much many few both either neither other another such same
        own else instead anything something everything nothing anyone someone everyone anybody somebody
        everybody nobody anywhere somewhere mine ours yours myself one ones etc back down away maybe perhaps
        actually enough"""
    )
)

_VERBS = word_set(
    """add allow analyse analyze answer apply approve arrange ask assign assist attach become begin believe
    block book bring browse build built bump buy bought calculate call came cancel care change charge check
    choose clear close come compare complete configure confirm consider contain continue convert copy
    correct cover create decide delete demonstrate describe determine discover discuss display download
    draft drop edit enable enjoy ensure enter exist expect explain explore feature feel fetch figure file
    fill filter find finish fix follow forget forward found gave generate get give given go goes gone got
    grab guess hand handle happen hear heard help hold hope identify include inform insert invite involve
    jot keep knew know known leave left like list listen locate log look love made make manage mark mean
    mention mind modify move need note notify obtain offer open order pay perform pick place plan play post
    prefer prepare present provide publish pull push put raise read reassign receive recommend record refer
    register reject relate remember remind remove rename reopen replace reply report request require
    reschedule reserve resolve retrieve return review run said save saw say schedule search see seek seem
    seen select send sent set share show sign sit sort speak specify spend spent start stay stop submit
    suggest summarise summarize switch take taken talk tell think told took track try turn understand update
    upload use verify view visit wait want watch went wish wonder work write written wrote name title label
    bill lend borrow plot accept achieve act agree appear archive attend avoid belong break broke carry
    catch cause chase collect cost count cut deal deliver drive eat end fail fall fit grant hate hire hit
    join kill lead learn lift live lock lose lost meet met miss owe paid pass point prompt quit reach ring
    rise sell serve ship shut sold solve sound stand stick suit suppose teach tend test text throw touch
    treat trigger undo walk wear win won worry"""
)
QUALITIES = word_set(
    """bad big busy cheap clear due early easy empty far fast happy hard heavy high huge important large
    late little long low main major near normal odd overall own poor popular previous quiet real safe slow
    small sorry special strange upcoming weird worse worst worth outstanding able available best better
    certain cool current different entire exact existing favorite favourite fine free full further general
    good great interested interesting kind latest new newest next last nice old particular possible quick
    ready recent relevant right several short similar simple specific sure top total urgent useful usual
    various whole wrong first later soon today tomorrow yesterday tonight"""
)
_THINGS = word_set(
    """amount chance choice deal end form front half home issue level line matter moment morning afternoon
    evening night weekend quarter order pair period place problem question reason rest sale side situation
    start state step system team version world bit case couple data detail entry example fact idea info
    information item lot mood number option overview part people person piece result rundown sort stuff
    summary thing time type way day week month year hour minute currently lately recently ideally preferably
    especially specifically possibly exactly"""
)

# Everyday words of a request. One can be part of a value, but is a value only when labelled as one.
EVERYDAY = _VERBS | QUALITIES | _THINGS

# What may stand between a parameter's name and its value: "the status should be set to closed".
LINKERS = word_set(
    """: = # is are was be being of to as the a an should must will set called named titled entitled equal
    equals number no nr at least most over under above below than more less up around about only just"""
)

# How people speak of parameters that many interfaces have, without using the parameter's name.
RELATED = {
    "skill": "know knows experience experienced expert expertise proficient skilled",
    "certification": "certified certificate cert",
    "role": "as position job",
    "author artist": "written wrote contributed published by",
    "amount price cost budget total salary rent": "dollar euro pound usd eur gbp pay cost spend spent worth",
    "rating score": "star rated",
    "age": "old aged",
    "distance radius": "km kilometer kilometre mile meter metre",
    "weight": "kg kilo kilogram weigh",
    "temperature": "degree",
    "period length": "day night week month year",
    "host": "hostname",
    "quantity count": "unit piece copy box x",
    "passenger guest adult attendee seat ticket": "people person adult passenger guest seat ticket",
    "actor cast starring": "with star starring feature featuring actor actress",
    "assigned assignee owner": "assign reassign give hand",
    "title subject name": "titled entitled called named rename retitle",
    "allergen": "allergic allergy",
    "id": "number #",
    "tag label": "tagged labelled labeled",
    "hour minute second duration": "h hr hrs hour min minute",
    "company employer organization": "from at",
    "location place city address": "located based",
    "percent percentage discount rate": "% percent",
    "username user": "login student teacher member employee person",
}

# Values that a parameter of this name customarily takes, for schemas that do not list any.
CUSTOMARY = {
    "status state progress": "open,closed,pending,resolved,active,inactive,approved,rejected,completed,"
    "cancelled,canceled,draft,submitted,in progress,not started,on hold,done,blocked,archived,overdue",
    "priority severity urgency importance": "low,medium,normal,high,critical,urgent",
    "color colour": "black,white,grey,gray,navy,beige,red,orange,yellow,green,blue,purple,pink,brown,"
    "silver,gold",
    "size": "small,medium,large",
}

# Other ways to say a value that many enumerations hold.
PARAPHRASES = {
    "asc ascending": "ascending,increasing,oldest first,lowest first",
    "desc descending": "descending,decreasing,newest first,highest first",
    "completed done": "done,finished,complete",
    "high": "urgent,important",
    "cheap": "affordable,inexpensive,budget",
    "buy": "purchase",
    "imperial": "fahrenheit",
    "metric": "celsius",
}

_QUESTION_WORDS = word_set(
    """what whats which who whos when where how why is are was were do does did has have can could"""
)


def opens_request(first: str, second: str) -> bool:
    """Whether an order or a question starts with these two words."""
    if first in ("i", "me", "we"):
        return second in ("want", "need", "like", "would", "get")
    return first in _QUESTION_WORDS or first in _VERBS


_SECONDS = {"second": 1, "sec": 1, "minut": 60, "min": 60, "hour": 3600, "h": 3600, "hr": 3600, "hrs": 3600}
_SECONDS |= {"day": 86_400, "week": 604_800, "fortnight": 1_209_600}


def seconds_in(unit: str) -> int | None:
    """The length of a unit of time, given as a stem."""
    return _SECONDS.get(unit)
