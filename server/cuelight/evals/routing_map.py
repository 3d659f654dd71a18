"""The routing map: prompts against functions, as one HTML page with no script and nothing to fetch."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from importlib.resources import files

from attrs import frozen

from cuelight.evals.expectations import describe_actual
from cuelight.evals.reach import reach_of
from cuelight.evals.reports import headline
from cuelight.evals.results import Reason, StepResult, SuiteRun
from cuelight.matching.result import ConfusablePair
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.wording import counted, shortened
from cuelight.project.model import Function
from cuelight.rules.routing.suite import RoutingTest
from cuelight.syntax.source import Span

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_BODY = '<body data-view="routing-map">'
_FAINTEST = 0.05
_MOST_LEVEL_HEADINGS = 8


@frozen
class EditorLinks:
    """The addresses of the editor's commands. Without them, links lead to the texts within the page."""

    reveal: Callable[[Span], str]
    fix: Callable[[RoutingTest | None, str], str]
    """For a failing test, or else for a prompt that expects nothing yet."""


def routing_map(run: SuiteRun, pairs: Sequence[ConfusablePair], links: EditorLinks | None = None) -> str:
    page = _Page(run, links)
    style = files("cuelight.evals").joinpath("routing_map.css").read_text(encoding="utf-8")
    title = escape(f"Routing map: {run.agent.name}")
    sections = [*page.overview(), *page.heat_map(), *page.failures(), *page.pairs(pairs), *page.functions()]
    html = "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>\n{style}</style></head>",
            f"{_BODY}<h1>{title}</h1>",
            *sections,
            "</body></html>\n",
        ]
    )
    return html.encode(errors="replace").decode()


def is_map_or_empty(data: bytes) -> bool:
    return not data or _BODY.encode() in data


class _Page:
    def __init__(self, run: SuiteRun, links: EditorLinks | None) -> None:
        self.run = run
        self.links = links
        self.paths = Paths(run.project.root)
        self.anchors = {function: f"function-{n}" for n, function in enumerate(run.agent.functions)}
        self.targets = {
            function: escape(links.reveal(function.description_node.head)) if links else f"#{anchor}"
            for function, anchor in self.anchors.items()
        }

    def overview(self) -> Iterator[str]:
        run = self.run
        counts = [(f"{run.count(s):,} {s}", s) for s in ("passed", "failed", "skipped") if run.count(s)]
        if run.unreached:
            counts.append((f"{counted(len(run.unreached), 'function')} that no test reaches", "skipped"))
        yield f"<p>{' '.join(_tag(text, kind) for text, kind in counts)}</p>"
        yield f'<p class="quiet">{escape(run.provenance)} Copilot itself may choose otherwise.</p>'
        yield from (f'<p class="note">{self._reason(note)}</p>' for note in run.notes)

    def failures(self) -> Iterator[str]:
        failed = [result for result in self.run.results if result.status == "failed"]
        if failed:
            yield "<h2>Failures</h2>"
        for result in failed:
            test = result.test
            yield f'<div class="failure" id="item-{test.node.start}">'
            yield f"<h3>{self._linked(result.name, test.node.head)}</h3>"
            yield from (f"<p>{self._reason(problem)}</p>" for problem in result.problems)
            for played in result.failures:
                yield f"<p>{escape(headline(played))}</p><ul>"
                yield from (f"<li>{self._reason(reason)}</li>" for reason in played.reasons)
                yield "</ul>"
            if self.links and result.misrouted:
                yield f'<p><a href="{escape(self.links.fix(test, ""))}">What would fix this?</a></p>'
            yield "</div>"

    def heat_map(self) -> Iterator[str]:
        run, functions = self.run, self.run.agent.functions
        yield "<h2>Prompts and functions</h2>"
        if not run.steps:
            yield "<p>There is no prompt to show. Add a conversation starter, or save a turn as a test.</p>"
            return
        yield (
            '<p class="quiet legend">A stronger colour is a higher matching score. '
            '<span class="key selected">●</span> was selected, '
            '<span class="key selected wrong">✕</span> was selected against the test, and '
            '<span class="key lost">○</span> was expected but not selected.</p>'
        )
        upright = ' class="upright"' * (len(functions) > _MOST_LEVEL_HEADINGS)
        yield f'<table id="map"{upright}><thead><tr><th scope="col">Prompt</th>'
        yield from (f'<th scope="col">{self._function(function)}</th>' for function in functions)
        yield '<th scope="col">Goes to</th></tr></thead><tbody>'
        for result in run.results:
            for number, played in enumerate(result.steps):
                yield self._row(played, result.test, follows=number > 0)
        yield from (self._row(played, None, follows=False) for played in run.starters)
        yield "</tbody></table>"

    def pairs(self, pairs: Sequence[ConfusablePair]) -> Iterator[str]:
        yield "<h2>Easily confused</h2>"
        if not pairs:
            yield "<p>No two functions are described alike.</p>"
            return
        yield '<ul id="pairs">'
        for pair in pairs:
            names = f"{self._function(pair.first)} and {self._function(pair.second)}"
            likeness = f'<span class="quiet">(likeness {pair.similarity:.2f})</span>'
            yield f"<li>{names} {likeness}. {escape(pair.reason)}</li>"
        yield "</ul>"

    def functions(self) -> Iterator[str]:
        reach, unreached = reach_of(self.run), set(self.run.unreached)
        yield '<h2>Functions</h2><dl id="functions">'
        for function, anchor in self.anchors.items():
            untested = _tag("no test", "skipped") if function in unreached else ""
            count = f'<span class="quiet">{reach[function.key]}</span>'
            text = Reason(function.description or "It has no description.", function.description_node.head)
            yield f'<div id="{anchor}"><dt>{self._function(function)} {count} {untested}</dt>'
            yield f"<dd>{self._reason(text)}</dd></div>"
        yield "</dl>"

    def _row(self, played: StepResult, test: RoutingTest | None, *, follows: bool) -> str:
        step = played.step
        kind = "failed" if played.differences else "passed" if step.expected else "skipped"
        label = kind if step.expected else "no expectation" if test else "starter"
        prompt = self._linked(shortened(step.prompt, 300), step.place)
        if test and played.differences and not self.links:
            prompt = f'<a href="#item-{test.node.start}">{prompt}</a>'
        ending = escape(shortened(describe_actual(played.outcome), 120))
        if played.close_call:
            ending += f" {_tag('close call', 'close')}"
        if self.links and not (step.expected or played.outcome.route or follows) and self.anchors:
            ending += f' <a href="{escape(self.links.fix(None, step.prompt))}">What would fix this?</a>'
        heading = f'<th scope="row"><div>{_tag(label, kind)}<span>{"↳ " * follows}{prompt}</span></div></th>'
        return (
            f'<tr class="{kind}">{heading}{"".join(self._cells(played))}<td class="goes">{ending}</td></tr>'
        )

    def _cells(self, played: StepResult) -> Iterator[str]:
        scores = {(entry.action, entry.function): entry.score for entry in played.ranking}
        route, lost, wrong = played.outcome.route, set(played.lost), played.takers
        for function, target in self.targets.items():
            key = function.key
            score, style, mark = scores.get(key, 0), "", ""
            if key in route:
                style, mark = (" selected wrong", "✕ ") if key in wrong else (" selected", "● ")
            elif lost and not lost.isdisjoint((function.name, "/".join(key))):
                style, mark = " lost", "○ "
            if mark or score >= _FAINTEST:
                link = (
                    f'<a href="{target}" title="{escape(function.name)}" tabindex="-1">{mark}{score:.2f}</a>'
                )
                yield f'<td class="heat{style}" style="--score:{score:.0%}">{link}</td>'
            else:
                yield "<td></td>"

    def _function(self, function: Function) -> str:
        title = escape(shortened(f"{function.action_id}: {function.description}", 300))
        return f'<a class="name" href="{self.targets[function]}" title="{title}">{escape(function.name)}</a>'

    def _reason(self, reason: Reason) -> str:
        where = self._linked(self._where(reason.place), reason.place) if reason.place else ""
        return f'{escape(reason.message)} <span class="quiet where">{where}</span>'

    def _linked(self, text: str, place: Span | None) -> str:
        if place and self.links:
            return f'<a href="{escape(self.links.reveal(place))}">{escape(text)}</a>'
        return f'<span title="{escape(self._where(place))}">{escape(text)}</span>' if place else escape(text)

    def _where(self, place: Span) -> str:
        return f"{self.paths.show(place.path)}:{place.line}"


def _tag(text: str, kind: str) -> str:
    return f'<span class="tag {kind}">{escape(text)}</span>'
