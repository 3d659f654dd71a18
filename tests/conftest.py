import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own cache of vectors."""
    os.environ["CUELIGHT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def encoder(private_cache):
    from cuelight.matching.encoder import Encoder

    with Encoder() as encoder:
        yield encoder


@pytest.fixture(scope="session")
def matcher(encoder):
    from cuelight.matching.matcher import Matcher

    return Matcher(encoder)


@pytest.fixture
def without_model(tmp_path):
    """Variables under which a server finds no model, for tests that should not pay for loading one."""
    return {"CUELIGHT_MODEL": str(tmp_path / "no such model")}


@pytest.fixture
def symlinks(tmp_path_factory):
    """For tests that make symbolic links, which takes a privilege on Windows."""
    folder = tmp_path_factory.mktemp("links")
    try:
        (folder / "link").symlink_to(folder)
    except OSError:
        if os.name != "nt":
            raise
        pytest.skip("turn on Windows's Developer Mode to allow symbolic links")
