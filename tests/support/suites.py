"""Routing tests for the small project, and a project whose routes rest on its descriptions alone."""

from cuelight.reasoners.transport import Completion
from support.projects import AGENT, API, PLUGIN, agent, plugin

EVALS = "evals/evals.json"

FORECAST = "Gives the weather forecast, with rain, wind and temperature."
TRAINS = "Lists train departures from the railway station."
VAGUE = "Internal endpoint."
ABOUT_WEATHER = "What is the weather forecast for the coast?"
ABOUT_TRAINS = "Show the train departures from the station"


def item(prompt, **expected):
    return {"prompt": prompt, "extensions": {"cuelight": expected}} if expected else {"prompt": prompt}


def suite(*items):
    return {"schemaVersion": "1.2.0", "items": list(items)}


def travel(alpha=FORECAST, beta=TRAINS, *items):
    """Files for `write_project`. The names of the two functions say nothing."""
    functions = [{"name": "alpha", "description": alpha}, {"name": "beta", "description": beta}]
    runtime = {"type": "OpenApi", "auth": {"type": "None"}, "spec": {"url": "api.yaml"}}
    paths = "".join(
        f"  /{name}:\n    get:\n      operationId: {name}\n      responses:\n"
        '        "200":\n          description: Done.\n'
        for name in ("alpha", "beta")
    )
    tests = items or (item(ABOUT_WEATHER, functions=["alpha"]), item(ABOUT_TRAINS, functions=["beta"]))
    return {
        AGENT: agent(conversation_starters=[{"text": ABOUT_TRAINS}]),
        PLUGIN: plugin(functions=[{k: v for k, v in f.items() if v} for f in functions], runtimes=[runtime]),
        API: f"openapi: 3.0.3\ninfo:\n  title: T\n  version: '1'\nservers:\n  - url: https://t.example\npaths:\n{paths}",
        EVALS: suite(*tests),
    }


class Scripted:
    """A language model that gives its answers in turn, and the last one ever after."""

    label = "a scripted model"

    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    async def complete(self, messages, tools=()):
        self.asked.append(messages)
        answer = self.answers.pop(0) if self.answers[1:] else self.answers[0]
        if isinstance(answer, Exception):
            raise answer
        return Completion(answer) if isinstance(answer, str) else answer
