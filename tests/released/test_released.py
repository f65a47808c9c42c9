"""What users stored with a release opens, whole, in every later one.

Each folder is a copy from that release, with the verdicts that it gave, and is never edited. Its
run results are in `tests/models/format-1`.
"""

import json
from pathlib import Path

import pytest

import certlang
from certlang.families import declared

CASES = [
    (stored.parent, name, verdict)
    for stored in sorted(Path(__file__).parent.glob("*/verdicts.json"))
    for name, verdict in json.loads(stored.read_text("utf-8")).items()
]


@pytest.fixture
def families():
    yield certlang.add_families
    declared.forget_added()


@pytest.mark.parametrize(("release", "name", "verdict"), CASES, ids=[case[1] for case in CASES])
def test_a_stored_certificate_keeps_its_verdict(families, release, name, verdict):
    def outcome():
        found = certlang.check(release / "certificates" / name).to_json()
        return [found["status"], found["problem"], found["objective"]]

    assert outcome() == verdict
    if (family := release / "families" / name.replace(".cert", ".family")).exists():
        families(family)
        assert outcome() == verdict
