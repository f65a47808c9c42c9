"""Near misses become exactly valid answers, and anything further off is refused."""

import json
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import certlang
from certlang.families import declared

TOUCHING = [[0.25, 0.25, 0.25000000000000006], [0.75, 0.25, 0.25]]
SQUARE = "circles_square(n=2)"


def unit(rows):
    rows = np.array(rows, float)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def turned(rows):
    rotation, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(rows.shape[1],) * 2))
    return rows @ rotation


TURNS = np.arange(6) * np.pi / 3
HEXAGON = np.c_[np.cos(TURNS), np.sin(TURNS)]
CELL = unit([v for v in product((-1, 0, 1), repeat=4) if np.count_nonzero(v) == 2])
GOLDEN = (1 + 5**0.5) / 2
ICOSAHEDRON = np.array(
    [np.roll([0, a, b * GOLDEN], k) for a, b, k in product((1, -1), (1, -1), range(3))]
)
LOOSE = turned(unit([(1, 0, 0), (0.5 + 1e-12, 0.75**0.5, 0), (-0.3, 0.1, 0.9), (0.2, -0.7, 0.1)]))
STRASSEN = certlang.expand(certlang.construct("matmul(n=2, m=2, p=2)")).tolist()
STRASSEN[0][0] = [x + 1e-13 for x in np.ravel(STRASSEN[0][0]).tolist()]


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (SQUARE, TOUCHING),
        (SQUARE, [[0.5, 0.5, 0.5], [-1e-13, 0, -1e-13]]),
        ("circles_rect(n=1)", [[3, 4, 0.5 + 1e-12]]),
        ("min_overlap", [0.1, 0.7, 0.7, 0.5]),
        ("min_overlap", [1 + 1e-12, -1e-13]),
        ("autocorr1", [1, 2, -1e-14]),
        ("autocorr2", [1, 2, -1e-14]),
        ("ring_loading(m=2)", [[0.9, 0.1 + 1e-15], [0.5, 0]]),
        ("heilbronn_equilateral(n=3)", [[0, -1e-15], [1, 0], [0.5, 0.8660254037844387]]),
        ("hexagons(n=2)", [[[0, 0, 0], [0, 1.7320508075688, 0]], [0, 1, 30], 3]),
        ("heilbronn(n=3, real=True)", [[0, 0], [1 + 1e-12, 0], [0, 1]]),
        (
            "heilbronn_shape(n=3, T=[[0, 0], [1, 0], [0, 1]], real=True)",
            [[0, 0], [1, 0], [0.1, 0.9 + 1e-12]],
        ),
        ("kissing(d=2)", HEXAGON),
        ("kissing(d=2)", turned(HEXAGON)),
        ("kissing(d=3)", LOOSE),
        ("kissing_theta(d=3, cos=1/sqrt(5))", ICOSAHEDRON),
        ("kissing(d=4)", turned(CELL)),
        ("matmul(n=2, m=2, p=2, rational=True)", STRASSEN),
    ],
)
def test_a_near_miss_is_repaired(problem, answer):
    assert certlang.check(answer, problem).status == "invalid"
    found = certlang.repair(answer, problem)
    assert 0 < found.moved < 1e-10 and abs(found.relative_loss) < 1e-10
    assert certlang.check(found.answer, problem).objective == found.objective
    assert certlang.check(found.certificate()).valid


def test_the_file_is_valid_by_plain_fractions(cli, tmp_path):
    source, output = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(json.dumps(TOUCHING))
    status, out, _ = cli("repair", source, "--problem", SQUARE, "-o", output, "--json")
    circles, report = json.loads(output.read_text(), parse_float=Fraction), json.loads(out)
    assert all(r <= min(x, y) and max(x, y) + r <= 1 for x, y, r in circles)
    for (x, y, r), (u, v, s) in combinations(circles, 2):
        assert (x - u) ** 2 + (y - v) ** 2 >= (r + s) ** 2
    assert (status, report["moved"], report["loss"]) == (0, 6e-17, 1.2e-16)
    assert Fraction(report["objective"]) == sum(r for *_, r in circles)
    assert "none was needed" in cli("repair", output, "--problem", SQUARE)[2]


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("[[0.5, 0.5, 0.5000001]]", [], 1, "too-far"),
        ("[[0.5, 0.5, 0.5000000000001]]", ["--within", "1e-14"], 1, "too-far"),
        ("[[0.5, 0.5, 0.5000000000001]]", ["--within", "0"], 1, "too-far"),
        ("[[0.5, 0.5, 0.7]]", [], 1, "no-repair"),
        ("[[0.5, 0.5, NaN]]", [], 2, "malformed"),
        ("[[0.5, 0.5, 0.5]]", ["--within", "near"], 2, "bad-option"),
    ],
)
def test_a_refusal_writes_nothing(cli, tmp_path, text, options, status, words):
    source, output = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(text)
    output.write_text("kept")
    found = cli("repair", source, "--problem", "circles_square(n=1)", "-o", output, *options)
    assert found[0] == status and words in found[1]
    assert output.read_text() == "kept"


def test_a_wider_distance_is_allowed_on_request():
    assert certlang.repair([[0.5, 0.5, 0.5000001]], "circles_square", within=1e-6).moved <= 2e-7


@pytest.mark.parametrize("repaired", ["[1 + margin]", "[1/2]", "[1, 1]"])
def test_a_family_is_not_trusted_to_repair(tmp_path, monkeypatch, repaired):
    monkeypatch.setattr(declared, "_added", {})
    path = tmp_path / "own.family"
    path.write_text(
        f"family own given x: list[real] require x[0] <= 1 repaired(margin) = {repaired}"
    )
    certlang.add_families(path)
    with pytest.raises(certlang.Stop):
        certlang.repair([1 + 1e-12], "own")


def test_an_error_in_repaired_is_no_fault_of_the_family():
    with pytest.raises(certlang.Stop) as caught:
        certlang.repair([], "min_overlap")
    assert (caught.value.status, caught.value.code) == ("invalid", "no-repair")
    assert "requirement" in caught.value.message and "`min`" in caught.value.hint
