import pytest

from cuelight.rules.registry import all_rules
from support.faults import apis, manifests, packages, wiring
from support.faults.building import as_windows_saves
from support.faults.harness import assert_caught

FAULTS = [*manifests.FAULTS, *wiring.FAULTS, *apis.FAULTS, *packages.FAULTS]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.rule)
@pytest.mark.parametrize("save", [dict, as_windows_saves], ids=["plain", "bom-crlf"])
def test_one_mistake_gives_one_finding_on_its_token_with_sound_fixes(tmp_path, fault, save):
    assert_caught(tmp_path, fault._replace(files=save(fault.files)))


def test_every_rule_has_a_fault():
    assert {fault.rule for fault in FAULTS} == {name for name, rule in all_rules().items() if rule.check}
