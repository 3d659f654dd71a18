"""Agents made of bare function catalogues, for tests of matching."""

from cuelight.project.workspace import load_project
from support import projects


def tool(name, description, required=(), **parameters):
    properties = {key: {"type": kind} if isinstance(kind, str) else kind for key, kind in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "description": description, "inputSchema": schema}


def catalogue_agent(root, actions, **agent_fields):
    """`actions` maps each action's name and description to its tools."""
    files = {}
    for number, ((name, description), tools) in enumerate(actions.items()):
        spec = {"url": "https://tools.example/mcp", "mcp_tool_description": {"tools": tools}}
        files[f"appPackage/plugin{number}.json"] = projects.plugin(
            name_for_human=name,
            description_for_human=description,
            functions=[{"name": each["name"], "description": each["description"]} for each in tools],
            runtimes=[{"type": "RemoteMCPServer", "auth": {"type": "None"}, "spec": spec}],
        )
    listed = [{"id": f"action{number}", "file": f"plugin{number}.json"} for number in range(len(actions))]
    fields = {"conversation_starters": None, "instructions": "Be brief.", "actions": listed or None}
    files[projects.AGENT] = projects.agent(**fields | agent_fields)
    return load_project(projects.write_project(root, files)).agent


KENNEL_TOOLS = [
    tool("listDogs", "Lists the dogs that are staying at the kennel.", breed="string"),
    tool("getDog", "Gets one dog's record.", ["dogId"], dogId="integer"),
    tool("createStay", "Books a stay at the kennel for a dog.", dogName="string", startDate="string"),
    tool("cancelStay", "Cancels a booked stay.", ["stayId"], stayId="integer"),
    tool("listInvoices", "Lists invoices and whether they are paid."),
    tool("fetchVetReport", "Fetches a vet's report.", ["url"], url="string"),
]


def kennel_agent(root, tools=KENNEL_TOOLS, **agent_fields):
    about = {"name": "Kennel", "description": "Runs a boarding kennel: dogs, their stays and invoices."}
    return catalogue_agent(root, {("Boarding", "Dogs, stays and invoices."): tools}, **about | agent_fields)
