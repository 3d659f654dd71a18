"""What the keys that steer Copilot do, beyond what their schema says. Sources: Microsoft's manifest pages."""

from typing import Final

from cuelight.project.references import Role

_SEMANTICS = "functions[].capabilities.response_semantics"

KEY_NOTES: Final[dict[Role, dict[str, str]]] = {
    Role.MANIFEST: {
        "manifestVersion": "Chooses the schema. `copilotAgents` needs 1.19 or later.",
        "version": "The app's own version, which the debug card shows as the agent's.",
        "copilotAgents": "Names the one declarative agent in this package.",
        "copilotExtensions": "The retired name of `copilotAgents`.",
        "validDomains": (
            "A card's images load, and its links open without a warning, only from these domains."
        ),
        "icons.color": "A PNG of 192 by 192 pixels.",
        "icons.outline": "A PNG of 32 by 32 pixels, on a transparent ground.",
        "localizationInfo.defaultLanguageFile": "Gives each `[[key]]` its text in the default language.",
        "composeExtensions[].commands[].semanticDescription": (
            "The text that Copilot matches prompts on. Users never see it. Without it, `description` is used."
        ),
    },
    Role.AGENT: {
        "version": "Chooses the schema, and so which keys and capabilities the file may have.",
        "name": "The name that users see in Copilot.",
        "description": (
            "Tells users what the agent is for. Another agent also chooses this one as a worker by it."
        ),
        "instructions": (
            "How the agent should behave. Functions are matched on their own names and descriptions first; "
            "the instructions guide the choice among those that matched."
        ),
        "capabilities": (
            "Built-in knowledge sources and skills. Each may appear once. With no scope, all of it is open."
        ),
        "conversation_starters": (
            "Prompts offered when a conversation starts. Hover over one to see what it reaches."
        ),
        "actions": (
            "The agent's plugins. With at most five, every function is available to the model; "
            "with more, only those of plugins whose description matches the prompt."
        ),
        "actions[].file": "The plugin manifest, relative to this file.",
        "worker_agents": "Other declarative agents that this one may hand a request to, in text only.",
    },
    Role.PLUGIN: {
        "schema_version": "Chooses the schema. MCP servers and card files need v2.4.",
        "name_for_human": (
            "The action's name. A prompt that matches it brings in all of its functions (tiers 3 and 4)."
        ),
        "description_for_human": "Tells users what the plugin is for.",
        "description_for_model": (
            "When an agent has more than five actions, this text alone decides whether this one is used."
        ),
        "namespace": (
            "Keeps these functions apart from those of other plugins. Packaging deletes underscores from it."
        ),
        "functions": (
            "What Copilot can call. Without this key, each operation of the OpenAPI file becomes a function."
        ),
        "functions[].name": (
            "Must equal an `operationId` or a tool's name. Prompts are first matched on its words (tier 1)."
        ),
        "functions[].description": (
            "Prompts are matched on the meaning of this text (tier 2). Say what it does, in users' words."
        ),
        "functions[].parameters": (
            "The arguments that the model fills. Without this key, the operation supplies them."
        ),
        "functions[].states": (
            "Extra instructions for when the model chooses a function, and for when it answers."
        ),
        "functions[].capabilities.confirmation": (
            "What users are asked before the call. Copilot asks on a plugin's first use, and before each "
            "call "
            "that changes something."
        ),
        "functions[].capabilities.security_info": (
            "Without it, the function cannot work with other plugins or capabilities."
        ),
        _SEMANTICS: "Turns the response into citations and cards.",
        f"{_SEMANTICS}.data_path": "A JSONPath to the results. An array gives one citation for each element.",
        f"{_SEMANTICS}.properties": (
            "JSONPaths from one result to its citation's parts. Without `url` it cannot be clicked."
        ),
        f"{_SEMANTICS}.static_template": "An Adaptive Card that is bound to each result.",
        "runtimes[].run_for_functions": (
            "The functions that this runtime runs. Without it, all that the runtime describes."
        ),
        "runtimes[].auth.reference_id": (
            "Points to a registration in Microsoft's token store. It is not the secret."
        ),
    },
}
