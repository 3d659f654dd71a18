import pytest

from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from support.catalogues import kennel_agent


@pytest.fixture(scope="session")
def kennel(tmp_path_factory):
    return kennel_agent(tmp_path_factory.mktemp("kennel"))


@pytest.fixture
def lexical(monkeypatch, without_model):
    """A matcher whose model cannot be had."""
    monkeypatch.setenv("CUELIGHT_MODEL", without_model["CUELIGHT_MODEL"])
    with Encoder() as encoder:
        yield Matcher(encoder)
