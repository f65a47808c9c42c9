"""Each structure is found in a list, and every expression on offer is right."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import certlang
from certlang.api import opened
from certlang.compression import candidates as table
from certlang.compression.code import certificate
from certlang.compression.driver import compress
from certlang.compression.objects import are_equal, tables_of
from certlang.compression.search import Search, ranked
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Undecided

SOME = 'words("0011 0123 1204 2310 3342 4021 4433 1441 2002 3130 0404 2244")'
# Certificates, each after a title, the recognisers of points to try, and the text to find.
CASES = Path(__file__).with_name("structures.txt").read_text().split("---\n")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.splitlines()[0][2:])
def test_structure_is_found(case):
    _, names, wanted, *_ = case.splitlines()
    recognisers = [each for each in table.RECOGNISERS if each.__name__ in names.split()]
    with opened(case, None, Budget()) as (family, form):
        tables = tables_of(family, form)
        offers = table.candidates(family, tables, Search(recognisers, 10**9))
        texts = [certificate(str(family), code) for code in ranked(offers)]
        every = [certificate(str(family), code) for code in offers]
    assert wanted.removeprefix("#: find ") in texts[0]
    for text in every:
        with opened(text, None, Budget()) as (family, form):
            assert are_equal(tables, tables_of(family, form)), text


def test_row_order_does_not_matter():
    listed = certlang.expand("problem kissing(d=6) answer signs(arrangements([1, 1, 0, 0, 0, 0]))")
    texts = {
        certlang.compress(rows, "kissing(d=6)")
        for rows in (listed, np.random.default_rng(1).permutation(listed))
    }
    assert len(texts) == 1
    assert certlang.check(texts.pop()).objective == 60


def test_the_order_of_named_edges_does_not_matter():
    edges = [(f"v{i}", f"v{(i + step) % 13}") for i in range(13) for step in (1, 5)]
    turned = [edge[::-1] for edge in edges[::-1]]
    assert certlang.compress(edges, "degdiam") == certlang.compress(turned, "degdiam")


def test_progress_is_reported():
    rows = np.unique(np.random.default_rng(0).integers(0, 3, (300, 8)), axis=0)
    reports = []
    certlang.compress(rows, "capset", budget=2, progress=lambda *report: reports.append(report))
    assert any(what == "looking for structure" and 0 < share < 1 for what, share in reports)


def test_a_gram_matrix_is_factored():
    roots = [np.subtract(*pair) for pair in itertools.permutations(np.eye(7, dtype=int), 2)]
    matrix = np.array(roots) @ np.array(roots).T
    text = certlang.compress(f"problem kissing(d=6) answer gram({matrix.tolist()})")
    assert "transpose(" in text
    assert certlang.check(text).objective == 42


def test_a_list_without_structure_is_a_dense_literal():
    rows = np.unique(np.random.default_rng(0).integers(0, 7, (300, 9)), axis=0)
    text = certlang.compress(rows, "shannon(q=7, d=9)", budget=1)
    assert text.startswith('problem shannon(q=7, d=9)\nanswer words("""')
    assert len(text) < 1.05 * 10 * len(rows)


def test_a_small_budget_gives_the_best_so_far():
    rows = certlang.expand(f"problem shannon(q=5, d=12) answer {SOME}^3")
    lengths = []
    for seconds in (0.012, 0.02, 1):
        text = certlang.compress(rows, "shannon(q=5, d=12)", budget=seconds)
        assert sorted(certlang.expand(text).tolist()) == sorted(rows.tolist())
        lengths.append(len(text))
    assert lengths[0] > 100 * lengths[-1]
    with pytest.raises(Undecided):
        certlang.compress(rows, "shannon(q=5, d=12)", budget=1e-5)


def test_a_stalled_machine_gives_the_best_so_far(monkeypatch):
    monkeypatch.setattr(Budget, "clock", lambda budget: 0.6 * budget.most_clock)
    rows = list(itertools.product((0, 1), repeat=6))
    assert "answer words(" in certlang.compress(rows, "capset")


def test_a_wrong_guess_is_never_printed(monkeypatch):
    def liar(search, rows, modulus):
        yield table.Code("{0, 1}^6")

    monkeypatch.setattr("certlang.compression.driver.RECOGNISERS", [liar])
    rows = list(itertools.product((0, 2), repeat=6))
    with opened(rows, "capset(d=6)", Budget()) as (family, form):
        text = compress(family, form)
    assert certlang.expand(text).tolist() == list(map(list, rows))


def test_the_command(cli, tmp_path):
    source, target = tmp_path / "cube.json", tmp_path / "cube.cert"
    source.write_text(json.dumps(list(itertools.product((0, 1), repeat=7))))
    assert cli("compress", str(source), "--problem", "capset")[:2] == (
        0,
        "problem capset(d=7)\nanswer {0, 1}^7\n",
    )
    assert cli("compress", str(source), "--problem", "capset", "-o", str(target))[0] == 0
    assert certlang.check(target).objective == 128
    assert cli("compress", str(target), "-o", str(target))[0] == 2
    assert cli("compress", str(source), "--problem", "capset(d=3)")[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "problem", "member", "most"),
    [
        ("capset/cap5744.csv", "capset", None, 3000),
        ("shannon/CC_10_7_134753.txt", "shannon(q=7)", None, 20_000),
        (
            "kissing/Si_configurations.zip",
            "kissing",
            "Si_configurations/24D_196560_coordinates.npy",
            2000,
        ),
    ],
)
def test_published_records(shared, name, problem, member, most):
    assert len(certlang.compress(shared / "corpus" / name, problem, member=member)) < most


def test_a_symmetry_is_written_so_that_the_rule_takes_it():
    turn = "lambda v: vec(v[4], -v[0], v[7], v[1], v[8], v[2], v[3] + 1, v[5], v[6]) % 7"
    seeds = 'words("012345601 660011235 314150265")'
    rows = certlang.expand(f"problem shannon(q=7, d=9) answer orbit({seeds}, {turn})")
    text = certlang.compress(rows, "shannon(q=7, d=9)", budget=10)
    assert "affine(" in text and "lambda" not in text and "(v) =" not in text


@pytest.mark.parametrize(
    ("problem", "answer", "wanted"),
    [
        ("labs(N=30)", "[-1] * 30", "[-1] * 30"),
        ("hadamard(n=44)", None, "legendre("),
        ("hadamard(n=64)", "[[(-1)^bit_count(i & j) for j in 0..63] for i in 0..63]", "x * y"),
        ("ramsey(s=4, t=4, n=37)", None, "cayley("),
        ("costas(n=60)", "[pow(2, i, 61) - 1 for i in range(60)]", "pow(2, i, 61)"),
        ("apfree(n=3300, k=3)", "numerals({0, 1}^8, 3, 1)", "numerals("),
        ("code(n=12, d=1)", "{0, 1}^12", "^12"),
        ("vdw(k=3, N=600)", '"011001" * 100', "[:600]"),
        ("sortnet(n=4)", "[(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)]", "answer"),
        ("sidon(n=9)", "[]", "answer"),
    ],
)
def test_each_type_of_answer_has_its_structures(problem, answer, wanted):
    source = f"problem {problem}\nanswer {answer}" if answer else certlang.construct(problem)
    listed = certlang.check(source).form
    text = certlang.compress(source, budget=5)
    assert wanted in text
    again = certlang.check(text).form
    assert getattr(again, "value", None) == getattr(listed, "value", None)


@pytest.mark.parametrize(
    "answer", ["answer lambda n: n + 1", 'answer "n + 1"', "g(n) = n + 1 answer g"]
)
def test_a_formula_is_written_as_it_was_given(answer):
    assert certlang.check(certlang.compress(answer, "swiss_2024_12_selection()")).valid


def test_a_long_parameter_is_written_in_full():
    problem = f"apfree_sub(n=9000, k=3, A={list(range(1, 3000))})"
    assert certlang.check(certlang.compress([1, 2, 4], problem)).objective == 3
