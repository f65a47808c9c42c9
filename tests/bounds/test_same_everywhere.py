"""A check gives one verdict, and stops at one step, however and wherever it is run."""

import json
import multiprocessing
import os
import subprocess
import sys
import threading

import pytest
from bounds import many_ways

from certlang.algebra.intervals import PRECISION_LOCK
from certlang.runtime.budget import Budget, charge
from certlang.runtime.jit import compiler
from certlang.runtime.memo import remembered

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def verdicts():
    return json.loads(json.dumps(list(map(many_ways.verdict, many_ways.CHECKS))))


@pytest.mark.parametrize(
    ("ways", "threads"),
    [pytest.param(["threads", "fork", "threads"], "", marks=needs_fork), (["spawn"], "1")],
    ids=["threads-then-fork", "one-core-spawned"],
)
def test_in_a_fresh_process(ways, threads):
    environment = os.environ | {"CERTLANG_THREADS": threads}
    command = [sys.executable, many_ways.__file__, *ways]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=500)
    expected = verdicts()
    assert {verdict["status"] for verdict in expected} == {"valid", "invalid", "undecided"}
    found = list(map(json.loads, done.stdout.splitlines()))
    assert found == [expected] * (len(ways) + 1), done.stderr


def test_compiled_or_not(monkeypatch):
    monkeypatch.setattr(compiler, "forced", False)
    interpreted = verdicts()
    monkeypatch.setattr(compiler, "forced", True)
    assert verdicts() == interpreted


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("lock", [compiler.lock, PRECISION_LOCK], ids=["numba", "arb"])
def test_a_fork_while_another_thread_is_in_a_library(lock):
    inside, forking = threading.Event(), threading.Event()

    def work():
        with lock:
            inside.set()
            forking.wait()

    os.register_at_fork(before=forking.set)  # the last one registered runs first
    threading.Thread(target=work).start()
    inside.wait()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(not lock.acquire(blocking=False))
    )
    child.start()
    child.join()
    assert child.exitcode == 0


def test_a_result_first_found_outside_a_check_keeps_its_cost():
    work = remembered("working")(lambda: [charge(1000, "working") for _ in range(5)])
    work()
    with Budget() as budget:
        work()
    assert budget.spent >= 5000


@pytest.mark.slow
def test_numba_may_be_switched_off():
    script = """
from certlang.runtime.jit import Kernel, compiler, popcount

@Kernel
def ones(word: int):
    return popcount(word)

assert ones.run(10**9, "counting", 7) == 3 and compiler.loaded
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
