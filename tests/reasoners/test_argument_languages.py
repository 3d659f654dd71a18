"""The same requests in four languages. `pytest -s` prints the shares and the misses."""

from datetime import date
from pathlib import Path

import yaml

from cuelight.reasoners.arguments import fill_arguments
from support.functions import project_with_tools, tool

CASES = yaml.safe_load(Path(__file__).with_name("languages.yaml").read_text(encoding="utf-8"))
LANGUAGES = ("en", "es", "fr", "de")


def test_other_languages_come_within_ten_points_of_english(tmp_path):
    tools = [tool(name, **parts) for name, parts in CASES["functions"].items()]
    functions = {function.name: function for function in project_with_tools(tmp_path, tools).agent.functions}
    right = dict.fromkeys(LANGUAGES, 0)
    for request in CASES["requests"]:
        for index, (language, prompt) in enumerate(zip(LANGUAGES, request["prompts"], strict=True)):
            own = {name: values[index] for name, values in request.get("each", {}).items()}
            call = fill_arguments(functions[request["function"]], prompt, today=date(2026, 3, 11))
            if call.arguments == request.get("expect", {}) | own:
                right[language] += 1
            else:
                print(ascii(prompt), ascii(call.arguments))
    shares = {language: round(100 * count / len(CASES["requests"])) for language, count in right.items()}
    print(shares)
    assert shares["en"] >= 90
    assert min(shares.values()) >= shares["en"] - 10
