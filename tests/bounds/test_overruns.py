"""Ways in which a check once ran long, grew large or crashed."""

import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from types import SimpleNamespace

import pytest
from bounds.inputs import use_family

import certlang
from certlang.families import BUILT_IN, parameters
from certlang.render import verdict_text
from certlang.runtime import budget

DOUBLED = "reduce(lambda t, i: (t, t), 1..60, 0)"


@pytest.mark.parametrize(
    ("problem", "answer", "code"),
    [
        ("schur(k=2)", f"[0, {DOUBLED}]", "steps"),
        ("degdiam(d=2, k=2)", f"[(0, {DOUBLED})]", "steps"),
        ("capset(d=1)", f"greedy([0, {DOUBLED}])", "steps"),
        ("covering(v=2, k=2, t=2)", "reduce(lambda t, i: [t, t], 1..20, 0)", "steps"),
        ("mols(n=300)", "[[[0] + [3^(10^5)] * 299] * 300]", "steps"),
        ("labs(N=2)", "[3^(10^5)] * 10^6", "steps"),
        ("capset(d=1)", "[sum(1 for x in {0, 3^(10^5)}^14)]", "steps"),
        ("capset(d=1)", "[first(R) for R in [range(3^30000, 3^30001, 7^9000)] * 500]", "steps"),
        ("capset(d=1)", "[i % q for q in [3^9000 / 5^7000] for i in 1..300]", "steps"),
        ("capset(d=1)", "[len(cyclic(*[1] * 150_000))]", "steps"),
        ("schur(k=3)", "template([0], 3, [3^(10^5)] * 10^4, [[1]])", "steps"),
        ("heilbronn_shape(n=3, T=[(0, 0), (0, 1), (sin(exp(1)), 0)], real=True)", "[]", "unproved"),
        ("capset(d=1)", "[*kronecker(*[[([sqrt(2)], [1], [1])]] * 2)][:0] + [0, 0]", "repeat"),
        ("shannon(q=10^5000, d=1)", "GF(3)", "wrong-field"),
        ("covering(v=10^5000, k=0, t=1)", "[]", "bad-parameter"),
        ("kissing(d=1)", "[int(GF(3))]", "wrong-type"),
    ],
)
def test_it_stops_with_a_verdict(problem, answer, code):
    verdict = certlang.check(f"answer {answer}", problem, budget=0.2, memory=1 << 28)
    assert verdict.code == code
    assert verdict.steps <= 200_000_000


@pytest.mark.parametrize(
    ("extra", "status"),
    [
        (r"\sin(4096x) - 2\sin(2048x)\cos(2048x)", "undecided"),
        (r"\sin(x)^2 + \cos(x)^2 - 1", "undecided"),
        (r"\lfloor \sin(1024x)/9 + \cos(512x)/9 + 1/2 \rfloor", "undecided"),
    ],
)
def test_formulas_on_which_a_general_simplifier_hangs(extra, status):
    verdict = certlang.grade(rf"\boxed{{\frac{{1-x}}{{1+x}} + {extra}}}", "swiss_2023_5")
    assert verdict.status == status


@pytest.mark.parametrize("family", BUILT_IN)
def test_huge_parameters_with_tiny_answers(family):
    names = [name for name, is_needed in parameters(family).items() if is_needed]
    for values in product(["3", "2^63", "10^5000"], repeat=len(names)):
        given = dict(zip(names, values, strict=True))
        if "T" in given:
            given["T"] = f"[(0, 0), (0, 1), ({given['T']}, 0)]"
        if family == "kissing_theta":
            given["cos"] = f"1/{values[0]}"
        problem = f"{family}({', '.join(map('='.join, given.items()))})"
        for answer in ("[]", "[1]", "[(1, 2)]", "{0, 1}^3", f"{{0}}^({values[-1]})"):
            verdict = certlang.check(f"answer {answer}", problem, budget=0.01)
            assert len(verdict_text(verdict, explain=True)) < 2000, (problem, answer)
            assert "machine ran out" not in verdict.message, (problem, answer)


def test_a_very_deep_proof_can_be_printed_and_sent():
    answer = "answer reduce(lambda c, i: template(c, 3, [-1, 0], [[1]]), 1..1500, [0])"
    verdict = pickle.loads(pickle.dumps(certlang.check(answer, "schur(k=1501)")))
    assert verdict.objective == (3**1501 - 1) // 2
    assert "too deep to be shown" in json.dumps(verdict.to_json())
    assert len(verdict_text(verdict, explain=True).splitlines()) == 101


def test_a_refusal_names_a_cost_only_if_that_alone_is_over_the_budget():
    def message(size):
        return certlang.check(
            f"x = [[0] * {size} for i in 1..9] answer []", "capset(d=1)", 0.1
        ).message

    assert "ran out" in message(3_000_000)
    assert "needs 0.36 s" in message(30_000_000)


@pytest.mark.parametrize(
    ("argv", "code"),
    [
        (["construct", "capset(d=10^5000)"], "no-construction"),
        (["construct", "schur(k=10^400)"], "no-construction"),
        (["eval", "--all", "reduce(lambda t, i: [t, t], 1..17, 0)", "--budget", "0.2"], "steps"),
    ],
)
def test_other_commands_stop_too(cli, argv, code):
    status, out, err = cli(*argv)
    assert (status, out) == (3, "")
    assert err.startswith(f"undecided[{code}]")


def test_standard_input_that_never_ends(cli, monkeypatch):
    endless = SimpleNamespace(read=lambda size: b"0\n" * (size // 2))
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=endless))
    status, out, _ = cli("check", "-", "--problem", "capset", "--memory", "16M")
    assert status == 3 and out.startswith("undecided[memory]") and "limit is 16 MiB" in out


def test_work_outside_checks_never_adds_up():
    for _ in range(3):
        budget.charge(6 * 10**17, "printing")
        budget.hold(3 << 30, "printing")
    assert budget.current().held < 1 << 30


def test_the_clock_stops_work_that_was_not_charged(monkeypatch):
    readings = iter(range(0, 10**18, 10**6))
    monkeypatch.setattr(budget, "thread_time", lambda: next(readings))
    verdict = certlang.check("answer [sum(1 for i in 1..10^8)]", "capset(d=1)", budget=1)
    assert (verdict.status, verdict.code) == ("undecided", "clock")


def test_the_clock_counts_neither_waiting_nor_other_threads():
    def burn():
        while time.thread_time() < 0.1:
            pass

    with budget.Budget() as counted:
        counted.most_clock = 0.05
        with ThreadPoolExecutor(1) as other:
            other.submit(burn).result()
        counted.watch_clock("waiting")
        assert counted.clock() < 0.05


def test_a_type_written_as_a_slice():
    text = "family fuzzed(n) original(n=2) given S: dict[int: int]"
    verdict = use_family(text, "answer {1: 2}", budget=1, memory=1 << 26)
    assert verdict.code == "family-fault" and "commas" in verdict.message
