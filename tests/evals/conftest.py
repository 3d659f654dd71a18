import pytest

from cuelight.evals.runner import Runner
from cuelight.knowledge.local import LocalKnowledge
from cuelight.project.workspace import load_project
from support.projects import write_project


@pytest.fixture
def runner(matcher):
    return Runner(matcher, LocalKnowledge(matcher))


@pytest.fixture
def project_with(tmp_path):
    return lambda files=None: load_project(write_project(tmp_path, files))
