import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher


@pytest.fixture
def knowledge(matcher):
    return LocalKnowledge(matcher)


@pytest.fixture
def matcher_without_model(tmp_path, monkeypatch):
    monkeypatch.setenv("CUELIGHT_MODEL", str(tmp_path / "no-model"))
    with Encoder() as encoder:
        yield Matcher(encoder)
