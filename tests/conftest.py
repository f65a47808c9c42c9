import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from certlang.runtime import jit

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=2000, derandomize=False
)
settings.register_profile(  # a failure is all that is wanted, so it is not shrunk
    "mutants", settings.get_profile("quick"), phases=[Phase.explicit, Phase.generate]
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def shared():
    """A folder of third-party cases beside the checkout. Tests that need it skip without it."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared folder")
    return SHARED


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def both_ways(request):
    jit.compiler.forced = request.param
    yield
    jit.compiler.forced = None


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and gives its exit code, output and error output."""
    from certlang.cli.main import main

    def run(*argv):
        try:
            status = main(list(map(str, argv)))
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
