"""Faults in languages, the package, message extensions, store submissions and Cuelight's own files."""

from support.faults.building import (
    CONFIG,
    EVALS,
    GUID,
    api,
    api_extension,
    app,
    capability,
    card,
    command,
    expecting,
    extension,
    function,
    image,
    localized,
    suite,
    text_block,
    with_agent,
    with_plugin,
)
from support.faults.harness import Fault
from support.projects import INSTRUCTIONS, png

TITLE = {"title": "Greenhouse"}
OPAQUE = image([b"\0" + b"\xff" * 128] * 32)
SPECIES = command()["parameters"][0]
THREAD = {"turns": [{"prompt": "Hello"}]}


def embedded(name, content):
    return capability("EmbeddedKnowledge", files=[{"file": name}]) | {f"appPackage/{name}": content}


FAULTS = [
    Fault(
        "misplaced-language-key", localized(TITLE, TITLE, "The [[title]]"), '"The [[title]]"', "whole value"
    ),
    Fault("misplaced-language-key", localized(TITLE, TITLE, "[[the-title]]"), '"[[the-title]]"'),
    Fault(
        "misplaced-language-key",
        localized(TITLE, TITLE) | with_agent(instructions="[[title]]"),
        '"[[title]]"',
        "instructions",
    ),
    Fault("misplaced-language-key", function(description="[[title]]"), '"[[title]]"'),
    Fault("no-default-language-file", with_agent(name="[[title]]", description="[[about]]"), "[[title]]"),
    Fault(
        "no-default-language-file", localized(TITLE, TITLE, defaultLanguageFile=None), '"localizationInfo"'
    ),
    Fault(
        "missing-language-key",
        localized(TITLE, TITLE, "[[titles]]"),
        "[[titles]]",
        "Did you mean",
        "[[title]]",
    ),
    Fault("missing-language-key", localized({}, {}), "[[title]]", '"en.json" or "fr.json"', '"title": ""'),
    Fault("missing-language-key", localized(TITLE, {}), '"localizationKeys"', "", '"title": "Greenhouse"'),
    Fault("missing-language-key", localized(TITLE, None), "{", "", '"title": "Greenhouse"'),
    Fault(
        "missing-language-key",
        localized(TITLE, {"[[title]]": "Serre"}),
        '"[[title]]"',
        "brackets",
        '"title": "Serre"',
    ),
    Fault("invalid-translation", localized(TITLE, {"title": "a" * 101}), f'"{"a" * 101}"', "100"),
    Fault("invalid-translation", localized(TITLE, {"title": 7}), "7"),
    Fault(
        "duplicate-language",
        localized(
            TITLE,
            TITLE,
            additionalLanguages=[{"languageTag": tag, "file": "fr.json"} for tag in ("fr", "FR")],
        ),
        '"FR"',
    ),
    Fault("icon-size", {"appPackage/color.png": png(96)}, '"color.png"', "96 by 96"),
    Fault("icon-size", {"appPackage/outline.png": b"\xff\xd8\xff\xe0"}, '"outline.png"', "not a PNG"),
    Fault("opaque-outline-icon", {"appPackage/outline.png": OPAQUE}, '"outline.png"'),
    Fault("embedded-file", embedded("care.csv", "a,b"), '"care.csv"', "type"),
    Fault("embedded-file", embedded("care.txt", bytes(2**20 + 1)), '"care.txt"', "1 MB"),
    Fault("package-too-large", {"appPackage/color.png": png(192) + bytes(10 * 2**20)}, '"color.png"'),
    Fault("no-agent", app(copilotAgents=None), "{"),
    Fault(
        "agent-with-message-extension",
        app(composeExtensions=[{"botId": GUID, "commands": [command()]}]),
        '"composeExtensions"',
    ),
    Fault("duplicate-command", extension(command(), command(title="More")), '"listPlants"'),
    Fault("duplicate-command", extension(command(parameters=[SPECIES, SPECIES])), '"species"'),
    Fault("command-without-description", extension(command(description=None)), '"listPlants"'),
    Fault("command-without-description", extension(command(parameters=[{"name": "a", "title": "A"}])), '"a"'),
    Fault("no-semantic-description", extension(), '"listPlants"'),
    Fault("no-sample-prompts", extension(), '"commands"'),
    Fault("text-too-long", extension(command(samplePrompts=[{"text": "a" * 129}])), f'"{"a" * 129}"', "128"),
    Fault("incomplete-extension", extension(botId=None), '"commands"', "botId"),
    Fault("incomplete-extension", api_extension(apiResponseRenderingTemplateFile=None), '"listPlants"'),
    Fault("api-based-extension", api_extension(), '"apiBased"'),
    Fault("invalid-value", api_extension({"responseLayout": "table"}), '"table"', '"list" and "grid"'),
    Fault("unsupported-command", api_extension() | api("    get:", "    delete:"), '"listPlants"', "DELETE"),
    Fault(
        "unsupported-command",
        api_extension(parameters=[SPECIES | {"name": "specie"}]),
        '"specie"',
        "",
        '"species"',
    ),
    Fault(
        "unsupported-command",
        api_extension() | api("in: query", "in: header\n          required: true"),
        '"listPlants"',
        "header",
    ),
    Fault("store-banned-text", {INSTRUCTIONS: "Delete dead plants. Ignore weeds."}, "Ignore"),
    Fault(
        "store-banned-text", with_plugin(description_for_human="See https://a.example"), "https://a.example"
    ),
    Fault("store-banned-text", api("Lists plants.", "Lists 🌱."), "🌱", "U+1F331"),
    Fault("store-marketing-text", with_plugin(description_for_human="Amazing plants."), "Amazing"),
    Fault("store-names-differ", with_agent(name="Hothouse"), '"Hothouse"'),
    Fault("store-description", {}, '"Finds plants and waters them."'),
    Fault("store-starters", {}, '"conversation_starters"', "has 1"),
    Fault("store-sample-prompts", extension(), '"listPlants"'),
    Fault("store-no-action", with_agent(actions=None), '"name"'),
    Fault("store-unexplained-capability", capability("GraphicArt"), '"GraphicArt"'),
    Fault(
        "store-fixed-connector",
        capability("GraphConnectors", connections=[{"connection_id": "beds"}]),
        '"beds"',
    ),
    Fault(
        "store-confirmation",
        function(1, capabilities={"response_semantics": {"data_path": "$"}}),
        '"waterPlant"',
        "permission",
    ),
    Fault("store-card", card(text_block("${name}"), metadata={"webUrl": "${id}"}), '"static_template"'),
    Fault(
        "invalid-configuration",
        {CONFIG: '[rules]\nmissing-files = "off"\n'},
        "missing-files",
        "",
        "missing-file =",
    ),
    Fault("invalid-configuration", {CONFIG: '[rules]\nmissing-file = "warn"\n'}, '"warn"', "", '"warning"'),
    Fault("invalid-configuration", {CONFIG: "[mock.listPlants]\nstatus = 500\n"}, "mock", "", "[mocks."),
    Fault("invalid-configuration", {CONFIG: "[mocks.listPlants]\nstatus = 42\n"}, "42", "100"),
    Fault(
        "invalid-configuration", {CONFIG: "[mocks.listPlants]\nbody = 1\nfile = 'cuelight.toml'\n"}, "body"
    ),
    Fault("invalid-configuration", {CONFIG: "[knowledge.GraphicArt]\nfolder = 'env'\n"}, "GraphicArt"),
    Fault(
        "unused-configuration",
        {CONFIG: "[mocks.listPlant]\nstatus = 500\n"},
        "listPlant",
        "",
        "[mocks.listPlants]",
    ),
    Fault("unused-configuration", {CONFIG: "[knowledge.Email]\nfolder = 'env'\n"}, "Email"),
    Fault("configured-path", {CONFIG: "[mocks.listPlants]\nfile = '../a.json'\n"}, "'../a.json'", "outside"),
    Fault(
        "configured-path",
        capability("Email") | {CONFIG: "[knowledge.Email.scopes]\ninbox = 'mail'\n"},
        "'mail'",
        "not exist",
    ),
    Fault("invalid-test", suite({"prompt": " "}), '" "'),
    Fault("invalid-test", suite({"prompt": "Hello", "functions": []}), '"functions"', "extensions"),
    Fault("invalid-test", expecting(functions="listPlants"), '"listPlants"', "array"),
    Fault("evals-schema", suite({"prompt": "Hello", "testId": "1"}), '"testId"', "extensions"),
    Fault("evals-schema", suite(THREAD | {"prompt": "Hello"}), '"prompt"'),
    Fault("evals-schema", suite({"turns": THREAD["turns"] * 21}), '"turns"', "20"),
    Fault("evals-schema", {EVALS: [{"prompt": "Hello"}]}, "["),
    Fault(
        "unknown-expectation",
        expecting(functions=["listPlant"], arguments={"species": "ivy"}),
        '"listPlant"',
        "",
        '"listPlants"',
    ),
    Fault(
        "unknown-expectation",
        expecting(functions=["plants/waterPlant"], arguments=[{"liters": 1}]),
        '"liters"',
        "",
        '"litres"',
    ),
    Fault("unknown-expectation", expecting(capabilities=["Email"]), '"Email"'),
]
