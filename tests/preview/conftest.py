import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.orchestrator.confirmation import Approvals
from cuelight.preview.conversation import Conversation, Settings
from cuelight.preview.secrets import Vault
from cuelight.project.workspace import load_project
from support.projects import write_project


async def allow(_):
    return "allow"


@pytest.fixture
def load(tmp_path):
    return lambda files=None: load_project(write_project(tmp_path / "agent", files))


@pytest.fixture
def converse(matcher):
    knowledge = LocalKnowledge(matcher)

    def converse(*, reasoner=None, credential=None, confirm=allow, **settings):
        settings.setdefault("live", "server" in settings)
        vault = Vault({"plants": credential, "composeExtension": credential} if credential else {})
        return Conversation(matcher, knowledge, reasoner, Settings(**settings), Approvals(confirm), vault)

    yield converse
    knowledge.close()


@pytest.fixture
def call(load, converse):
    """One turn that calls a function outright, so that what matching would choose does not matter."""

    async def call(files=None, name="run", arguments=None, **settings):
        return await converse(**settings).rerun(load(files), "", name, arguments or {})

    return call
