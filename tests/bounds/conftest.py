import pytest

from certlang.runtime import budget


@pytest.fixture(autouse=True)
def only_steps_count(monkeypatch):
    """Under tiny budgets, and with coverage on, the clock would stop a check first."""
    monkeypatch.setattr(budget, "STALL_FACTOR", 10_000)
