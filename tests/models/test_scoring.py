"""The one score: its range, its fixed points, and that it rises with the objective."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import certlang
from certlang.exam.suite import instances
from certlang.families import BUILT_IN, declared
from certlang.models.scoring import Reference, reference, score, score_of
from certlang.records.construct import construct
from certlang.request import find_problem

TEMPLATES = Path(__file__).parents[2] / "benchmarks/templates.py"
NUMBERS = st.integers(-50, 50) | st.fractions(-100, 100, max_denominator=50)


def scored(answer, problem):
    return score(certlang.check(f"answer {answer}", problem))


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A problem whose objective is the answer itself."""
    monkeypatch.setattr(declared, "_added", {})

    def problem(sense, more=""):
        path = tmp_path / f"{sense}.family"
        head = f'family {sense}_it()\nstatement "Give a number."\ngiven x: real\n'
        path.write_text(f'{head}require abs(x) <= 100, "it is small"\n{sense} x\n{more}')
        declared.add_path(path)
        return find_problem(f"{sense}_it()")

    return problem


@pytest.mark.parametrize("sense", ["maximize", "minimize"])
@given(a=NUMBERS, b=NUMBERS, goal=NUMBERS)
def test_it_rises_with_an_objective_of_any_sign(own, sense, a, b, goal):
    problem = own(sense)
    worse, better = sorted((a, b), reverse=sense == "minimize")
    low, high, one = (
        score_of(problem, x, Reference(goal, "construct")) for x in (worse, better, goal)
    )
    assert 0 <= low <= high <= 2 and (low < high) == (a != b) and one == 1


@pytest.mark.parametrize("name", ["a3-shannon-3", "t4-trifference-0", "a3-matmul-0", "a3-lineq-0"])
@given(sizes=st.sets(st.builds(pow, st.integers(1, 9), st.integers(1, 200)), min_size=2))
def test_sizes_far_apart_never_tie(name, sizes):
    problem = find_problem(name)
    scores = [score_of(problem, size) for size in sorted(sizes, reverse=problem.sense == "min")]
    assert scores == sorted(set(scores)) and scores[0] > 0 and scores[-1] < 2


def test_the_exams_references_score_1_and_their_neighbours_do_not():
    for instance in instances().values():
        problem, goal = instance.problem, instance.reference
        step = (Fraction(goal) / 10**9 if isinstance(goal, float) else 1) * (
            1 if problem.sense == "max" else -1
        )
        below, at, above = (score_of(problem, Fraction(goal) + k * step) for k in (-1, 0, 1))
        assert below < at == 1 < above, instance.call_id


@pytest.mark.parametrize("problem", ["capset(d=20)", "shannon(q=7, d=9)", "sidon(n=50)"])
def test_what_construct_gives_scores_1(problem):
    assert score(certlang.check(construct(problem))) == 1
    assert reference(find_problem(problem)).source == "construct"


def test_the_exam_goes_before_the_best_known():
    assert reference(find_problem("capset(d=9)")) == (1082, "exam")
    assert reference(find_problem("capset(d=6)")) == (112, "best known")


def test_a_template_scores_the_same_in_any_dimension():
    assert [scored("{0, 1}^d", f"capset(d={d})") for d in (6, 10, 20)] == approx([0.2] * 3)


def test_what_is_empty_or_wrong_scores_0_and_no_objective_scores_1():
    assert scored("[]", "capset(d=6)") == scored("set()", "sidon(n=50)") == 0
    assert scored("(0..2)^d", "capset(d=6)") == scored("1 +", "capset(d=6)") == 0
    assert scored("[0] + [1] * m", "putnam_2009_b6(m=7, n=1)") == 1


def test_an_irrational_reference_is_met_in_another_spelling(own):
    problem = own("maximize", "solution sqrt(2) + sqrt(3)")
    assert scored("sqrt(5 + 2 * sqrt(6))", problem) == 1
    assert scored("sqrt(9)", problem) < 1 < scored("sqrt(10)", problem)


def test_without_a_reference_no_answer_reaches_1(own):
    problem = own("maximize")
    assert reference(problem) is None and 0 < scored(1, problem) < scored(100, problem) < 1


def test_threads_agree():
    problem = find_problem("capset(d=13)")
    with ThreadPoolExecutor(24) as threads:
        assert len(set(threads.map(lambda _: score_of(problem, 9000), range(48)))) == 1


def test_each_family_with_an_objective_has_a_template():
    names = runpy.run_path(TEMPLATES)["TEMPLATES"]
    covered = {name if declared.definition(name) else find_problem(name).name for name in names}
    shipped = (name for suite in declared.SUITES for name in declared.names(suite))
    assert covered == {*BUILT_IN, *(n for n in shipped if declared.definition(n).objective)}


@pytest.mark.slow
def test_each_template_scores_clearly_less_than_its_reference():
    table = runpy.run_path(TEMPLATES)
    for name, template in table["TEMPLATES"].items():
        cells = table["row"](name, template).split(" | ")
        assert float(cells[3]) < 0.6 and cells[-1] == "1.00 |", name
