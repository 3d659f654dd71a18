import re
from collections.abc import Iterator

from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Fix, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import knows_every_function, projects
from cuelight.rules.wording import is_slip, quoted, respell_at
from cuelight.syntax.source import Span

# Only camelCase and snake_case words are surely meant as names.
_CODE_NAME = re.compile(r"(?<![\w${.-])[a-z][a-z0-9]*(?:[A-Z_][A-Za-z0-9]*)+")
_MOST_WORDS = 100


@rule("misspelt-function-in-instructions", Severity.INFO, projects)
def misspelt_function_in_instructions(project: Project) -> Iterator[Finding]:
    """The instructions mention a name that is a letter away from one of the agent's functions.

    This is often what a renamed function leaves behind. The model may still guess right, but need not.
    """
    agent = project.agent
    if not agent or not agent.document or not agent.functions or not knows_every_function(project):
        return
    node = agent.document.root["instructions"]
    includes = node.expansion.includes if node.expansion else ()
    names = {function.name for function in agent.functions}
    mentions: dict[str, list[Span]] = {}
    for text in [Span(source, 0, len(source.text)) for source in includes] or [node.span]:
        for found in _CODE_NAME.finditer(text.source.text, text.start, text.end):
            if found.group() not in names:
                mentions.setdefault(found.group(), []).append(Span(text.source, *found.span()))
    parameters = (
        {name for function in agent.functions for name in function.parameter_nodes} if mentions else set()
    )
    for word in [word for word in mentions if word not in parameters][:_MOST_WORDS]:
        if meant := min(
            (name for name in names if name[0].lower() == word[0] and is_slip(word, name)), default=""
        ):
            fix = Fix(f"Change to {quoted(meant)}", tuple(respell_at(*mentions[word])(meant)))
            message = f"The agent has no function {quoted(word)}. Did you mean {quoted(meant)}?"
            yield Finding(mentions[word][0], message, fixes=(fix,))
