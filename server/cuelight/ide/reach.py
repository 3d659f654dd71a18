"""Hovers that explain matching: which prompts reach a function, and what a prompt reaches."""

import json
from collections.abc import Iterator

from cuelight.ide.insight import Insight, Route
from cuelight.ide.markdown import code, plain
from cuelight.matching.result import Confidence, Match, Ranked, Tier
from cuelight.project.model import Function, RuntimeKind

_MOST_PARAMETERS = 12
_MOST_PROMPTS = 6
_NEAR = 0.05
_WAITING = "*Matching is still being worked out. Hover again in a moment.*"

_TIERS = {
    Tier.NAME: "tier 1, its name",
    Tier.DESCRIPTION: "tier 2, its description",
    Tier.ACTION_NAME: "tier 3, its action's name",
    Tier.ACTION_MEANING: "tier 4, the meaning of its action's name",
    Tier.REASONER: "the reasoner, with no tier",
    None: "no slot",
}
_RUNTIMES = {
    RuntimeKind.MCP: "MCP tool",
    RuntimeKind.BOT: "search command",
    RuntimeKind.OFFICE_ADDIN: "Office add-in function",
    RuntimeKind.WORKER_AGENT: "worker agent",
}


def describe_function(function: Function, insight: Insight | None) -> list[str]:
    operation = function.operation
    if operation:
        backing = code(f"{operation.method} {operation.path}")
    else:
        backing = _RUNTIMES.get(function.runtime.kind, "no operation") if function.runtime else "no runtime"
    parameters = "\n".join(_parameters(function))
    borrowed = function.description_node.source is not function.name_node.source
    origin = f" (from {code(function.description_node.source.path.name)})" if borrowed else ""
    matched_on = f"“{plain(function.description)}”{origin}" if function.description else "no description"
    return [
        f"**{plain(function.name)}** · {backing} · action {code(function.action_id)}",
        f"Matched on its name and {matched_on}",
        *(_reach(function, insight) if insight else [_WAITING]),
        *(["---", "**Parameters**", parameters] if parameters else []),
    ]


def describe_prompt(prompt: str, insight: Insight | None) -> list[str]:
    route = insight.routes.get(prompt) if insight else None
    if route is None:
        return [_WAITING]
    match, call = route.match, route.call
    parts = [f"**Uses** {', '.join(map(code, route.capabilities))}"] if route.capabilities else []
    if call:
        ranked = next(entry for entry in match.ranking if entry.function is call.function)
        arguments = [
            f"- {code(name)} = {code(json.dumps(value, ensure_ascii=False))}"
            for name, value in call.arguments.items()
        ]
        arguments += [
            f"- {code(name)} is not in the prompt, so the agent asks for it" for name in call.missing
        ]
        parts += [
            f"**Reaches** {code(call.function.name)} · {_evidence(match, ranked)}",
            "\n".join(arguments),
        ]
    elif not parts:
        parts.append("**Reaches no function or capability.** The model would answer on its own.")
        if match.ranking:
            nearest = match.ranking[0].function
            parts.append(f"The nearest is {code(nearest.name)}. {plain(match.explain(nearest).reason)}")
    return [*parts, _provenance(match)]


def _parameters(function: Function) -> Iterator[str]:
    properties = function.input_schema["properties"]
    places = {p.name: p.location for p in function.operation.parameters} if function.operation else {}
    for name, schema in list(properties.items())[:_MOST_PARAMETERS]:
        required = "required" if name in function.input_schema["required"] else ""
        facts = ", ".join(filter(None, (str(schema.get("type", "")), places.get(name), required)))
        meaning = plain(schema.get("description", ""), 120) or "*no description*"
        yield f"- {code(name)}{f' ({plain(facts)})' if facts else ''}: {meaning}"
    if len(properties) > _MOST_PARAMETERS:
        yield f"- and {len(properties) - _MOST_PARAMETERS} more"


def _reach(function: Function, insight: Insight) -> list[str]:
    # By key, because the insight may be of the snapshot before the last keystroke.
    scored = [
        (r, e) for r in insight.routes.values() for e in r.match.ranking if e.function.key == function.key
    ]
    if not scored:
        return [
            _WAITING
            if insight.routes
            else "*Add a starter or a routing test, or send a prompt, to see what reaches it.*"
        ]
    scored.sort(key=lambda pair: (pair[0].kind != "last prompt", -pair[1].score))
    won = [
        (route, ranked) for route, ranked in scored if route.call and route.call.function is ranked.function
    ]
    lost = [
        (route, ranked)
        for route, ranked in scored
        if not route.call or route.call.function is not ranked.function
    ]
    parts = [f"**Reached by {len(won)} of {len(scored)} known prompts**"]
    lines = [
        f"{_quoted(route)}  \n  {_evidence(route.match, ranked)}" for route, ranked in won[:_MOST_PROMPTS]
    ]
    parts.append("\n".join(lines + [f"- and {len(won) - _MOST_PROMPTS} more"] * (len(won) > _MOST_PROMPTS)))
    near = [pair for pair in lost if pair[0].kind == "last prompt" or pair[1].score >= _NEAR or not won][:2]
    if near:
        lines = [
            f"{_quoted(r)}  \n  {e.score:.2f} · {plain(r.match.explain(e.function).reason)}" for r, e in near
        ]
        parts += ["**Not reached by**", "\n".join(lines)]
    return [*parts, _provenance(scored[0][0].match)]


def _quoted(route: Route) -> str:
    return f"- {route.kind.capitalize()} “{plain(route.match.prompt, 100)}”"


def _evidence(match: Match, ranked: Ranked) -> str:
    why = match.explain(ranked.function)
    facts = [f"**{ranked.score:.2f}**", f"through {_TIERS[ranked.tier]}"]
    if why.words:
        facts.append(f"words that count: {' '.join(map(code, why.words[:5]))}")
    if why.rival:
        close = "**close call**: " if match.confidence is Confidence.CLOSE_CALL else ""
        facts.append(f"{close}{abs(why.margin):.2f} ahead of {code(why.rival.name)}")
    return " · ".join(facts)


def _provenance(match: Match) -> str:
    scorer = plain(match.model) if match.model else f"words alone\\. {plain(match.notice.rstrip('.'))}"
    return f"*Simulated, not Copilot's own scores: matched with {scorer.strip()}\\.*"
