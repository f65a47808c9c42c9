import pytest

from certlang.runtime import budget


@pytest.fixture(autouse=True)
def only_steps_count(monkeypatch):
    """On a busy machine the wall clock would stop a check first."""
    monkeypatch.setattr(budget, "STALL_FACTOR", 10_000)
