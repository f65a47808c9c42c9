"""The discovery suite against plain definitions, on bad input, and on the published answers."""

import json
import math
import runpy
from fractions import Fraction
from itertools import combinations, pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang
from certlang.families import declared
from certlang.interpreter.builtins.triples import unseparated_triple
from certlang.standing import best_known

NAMES = declared.names("discovery")
quarters = st.integers(-4, 8).map(lambda k: Fraction(k, 4))
heights = st.lists(st.integers(0, 5), min_size=1, max_size=7).filter(any)
few = settings(max_examples=20)


def objective(answer, problem):
    verdict = certlang.check(answer, problem)
    assert verdict.valid, verdict
    return verdict.objective


@pytest.mark.parametrize("name", NAMES)
def test_each_family_has_its_parts(name):
    definition = declared.definition(name)
    assert definition.source and definition.tags and definition.clauses("statement")
    assert definition.clauses("vary") or not definition.parameters
    assert bool(best_known(name)) == bool(definition.objective)


@pytest.mark.parametrize(
    ("name", "params", "answer"),
    [
        *[(name, {}, [1]) for name in ("autocorr1", "autocorr2", "autocorr3")],
        *[(name, {}, [0, 1]) for name in ("sumdiff_ghr", "sumdiff_mstd")],
        ("min_overlap", {}, [0.5, 0.5]),
        ("ring_loading", {"m": 3}, [(0.5, 0.5)] * 3),
        ("kakeya_needle", {"n": 4}, [0] * 4),
    ],
)
def test_the_solution_beats_the_baseline(name, params, answer):
    problem = declared.find(name, params)
    assert objective(answer, problem) == problem.baseline()
    solved = objective(problem.certificate(), problem)
    assert solved > problem.baseline() if problem.sense == "max" else solved < problem.baseline()


@few
@given(heights)
def test_autocorrelations(f):
    g = np.convolve(f, f).tolist()
    assert objective(f, "autocorr1") == Fraction(2 * len(f) * max(g), sum(f) ** 2)
    assert objective([-x for x in f], "autocorr3") == objective(f, "autocorr1")
    # Simpson's rule is exact on the square of a linear function.
    square = sum(Fraction(a * a + (a + b) ** 2 + b * b, 6) for a, b in pairwise([0, *g, 0]))
    assert objective(f, "autocorr2") == square / (sum(g) * max(g))


@few
@given(st.lists(st.integers(0, 4), min_size=1, max_size=4), st.randoms())
def test_minimum_overlap(half, random):
    h = [Fraction(x, 4) for x in half + [4 - x for x in half]]
    random.shuffle(h)
    n = len(h)
    shifts = [sum(h[i] * (1 - h[i + k]) for i in range(n) if 0 <= i + k < n) for k in range(-n, n)]
    assert objective(h, "min_overlap") == 2 * Fraction(max(shifts)) / n


@few
@given(st.lists(quarters, min_size=1, max_size=4))
def test_the_area_of_a_union_of_triangles_by_slices(offsets):
    n = len(offsets)
    width = Fraction(1, n)
    sides = [((x, i * width), (x + width, (i - 1) * width)) for i, x in enumerate(offsets, 1)]
    lines = [line for pair in sides for line in pair]
    cuts = {(c - a) / (b - d) for (a, b), (c, d) in combinations(lines, 2) if b != d}

    def length(y):
        spans = [(a + b * y, c + d * y) for (a, b), (c, d) in sides]
        ends = pairwise(sorted({end for span in spans for end in span}))
        return sum(v - u for u, v in ends if any(low <= u and v <= high for low, high in spans))

    bands = pairwise(sorted({Fraction(0), Fraction(1), *(y for y in cuts if 0 < y < 1)}))
    area = sum((top - bottom) * length((top + bottom) / 2) for bottom, top in bands)
    assert objective(offsets, f"kakeya_needle(n={n})") == area


@few
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=5))
def test_ring_loading(eighths):
    pairs = [(Fraction(u, 8), Fraction(v, 8)) for u, v in eighths]
    worst = min(
        max(abs(sum(z[:k]) - sum(z[k:])) for k in range(1, len(z)))
        for z in product(*[(v, -u) for u, v in pairs])
    )
    assert objective(pairs, f"ring_loading(m={len(pairs)})") == worst


def corners(x, y, angle):
    turns = np.radians(angle + 60 * np.arange(6))
    return np.c_[x + np.cos(turns), y + np.sin(turns)]


@few
@given(st.integers(0, 359), st.integers(0, 359), st.integers(0, 359), st.integers(170, 200))
def test_two_hexagons_against_their_corners(first, second, bearing, hundredths):
    x, y = (round(hundredths / 100 * f(math.radians(bearing)), 4) for f in (math.cos, math.sin))
    one, other = corners(0, 0, first), corners(x, y, second)
    normals = np.r_[corners(0, 0, first + 30), corners(0, 0, second + 30)].T
    gap = ((other @ normals).min(0) - (one @ normals).max(0)).max()
    answer = [[(0, 0, first), (x, y, second)], (0, 0, 0), 4]
    assert certlang.check(answer, "hexagons(n=2)").valid == (gap > 0)


def test_hexagons_may_touch():
    assert objective([[(2, 3, 17.25)], (2, 3, 77.25), 1], "hexagons(n=1)") == 1
    assert not certlang.check([[(2, 3, 17.25)], (2, 3, 17.26), 1], "hexagons(n=1)")
    text = "answer [(0, 0, 0), (0, sqrt(3) - {}, 0)], (0, 0, 0), 4"
    assert certlang.check(text.format(0), "hexagons(n=2)")
    assert not certlang.check(text.format("10^-50"), "hexagons(n=2)")


OCTAHEDRON = [(3, 0, 0), (-1, 0, 0), (0, 2, 0), (0, -1, 0), (0, 0, 1), (0, 0, -5)]


@pytest.mark.parametrize(
    ("problem", "answer", "value"),
    [
        ("circles_square(n=2)", [(0.25, 0.25, 0.25), (0.75, 0.25, 0.25)], 0.5),
        ("circles_rect(n=2)", [(7, 7, 0.25), (8, 7, 0.25)], 0.5),
        ("tammes(n=6)", OCTAHEDRON, 2**0.5),
        ("thomson(n=6)", OCTAHEDRON, 12 / 2**0.5 + 1.5),
        ("maxmin(n=4, d=2)", [(0, 0), (0, 1), (1, 0), (1, 1)], 2),
        ("heilbronn_equilateral(n=3)", "answer [(0, 0), (1, 0), (1/2, sqrt(3)/2)]", 1),
        ("heilbronn_convex(n=4)", [(0, 0), (0, 1), (1, 0), (1, 1)], 0.5),
        ("sumdiff_ghr", [0, 1, 3], 1 + math.log(7 / 6) / math.log(7)),
        ("sumdiff_mstd", [0, 2, 3, 4, 7, 11, 12, 14], math.log(26 / 8) / math.log(25 / 8)),
        ("difference_basis", [0, 1, 4, 6], 16 / 6),
        ("flat_poly(n=3)", [1, 1, -1], 5**0.5 / 2),
        ("deletion_code(n=4, s=1)", ["0000", "1111", "0110", "1001"], 4),
    ],
)
def test_known_values(problem, answer, value):
    assert float(objective(answer, problem)) == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(
    ("problem", "answer", "words"),
    [
        ("circles_square(n=1)", [(0.5, math.nan, 0.1)], "nan"),
        ("autocorr1", np.array([1.0] * 50 + [math.nan]), "nan"),
        ("autocorr1", b"[1, NaN]", "nan"),
        ("tammes(n=2)", [(1, 0, 0), (math.inf, 0, 0)], "inf"),
        ("circles_square(n=1)", [(0.5, 0.5, -0.1)], "negative"),
        ("circles_rect(n=1)", [(0.5, 0.5, 0)], "positive"),
        ("circles_rect(n=2)", [(0, 0, 0.25), (1.25, 0, 0.25)], "perimeter"),
        *[
            (name, [0, 0], "zero")
            for name in ("autocorr1", "autocorr2", "autocorr3", "min_overlap")
        ],
        *[(name, [], "zero") for name in ("autocorr1", "autocorr2", "autocorr3", "min_overlap")],
        ("autocorr2", [1, -1e-300], "negative"),
        ("autocorr3", [1, -1], "integral"),
        ("tammes(n=2)", [(1, 0, 0), (0, 0, 0)], "zero"),
        ("thomson(n=2)", [(1, 0, 0), (0, 0, 0)], "zero"),
        ("thomson(n=2)", [(1, 2, 3), (2, 4, 6)], 'directions differ" fails: u = (1, 2, 3)'),
        ("maxmin(n=2, d=1)", [[1], [1]], "differ"),
        ("heilbronn_convex(n=3)", [(0, 0), (1, 1), (2, 2)], "line"),
        ("heilbronn_convex(n=3)", [(1, 1)] * 3, "line"),
        ("hexagons(n=1)", [[(0, 0, 0)], (0, 0, 0), -1], "positive"),
        ("sumdiff_ghr", [0], "two members"),
        ("sumdiff_ghr", [1, 2], "0 is a member"),
        ("sumdiff_mstd", [5], "two members"),
        ("difference_basis", [], "differ by 1"),
        ("isosceles_free(n=3)", [(0, 0), (1, 1), (2, 2)], "equally far"),
        ("no5sphere(n=2)", list(product((0, 1), repeat=3))[:5], "sphere"),
        ("ring_loading(m=2)", [(0.5, 0.5), (-1, 0)], "negative"),
        ("admissible(n=3, w=2)", ["110", "101", "011"], "three words"),
        ("admissible(n=3, w=2)", ["110", "120"], "supports"),
        ("deletion_code(n=3, s=1)", ["010", "101"], "subsequence"),
        ("symmetric_weighing(n=2, w=2)", [[1, 1], [-1, 1]], "symmetric"),
        ("symmetric_weighing(n=2, w=2)", [[1, 1], [1, 1]], "orthogonal"),
        ("epa(n=3, d=2)", [[0, 1, 2], [1, 2, 0]], "exactly"),
        ("epa(n=3, d=2)", [[0, 1, 1]], "permutation"),
        ("circles_square(n=2)", {"centers": [[0.5, 0.5]] * 2, "radii": [0]}, "do not fit"),
    ],
)
def test_bad_input_is_named(problem, answer, words):
    verdict = certlang.check(answer, problem)
    assert verdict.status in ("invalid", "malformed") and verdict.code != "family-fault"
    assert words in verdict.message.lower()


@pytest.mark.parametrize(
    ("problem", "data"),
    [
        ("circles_square(n=1)", {"centers": [[0.5, 0.5]], "radii": [0.25]}),
        ("circles_rect", {"circles": [[0.5, 0.5, 0.25]], "score": 0.25}),
        (
            "hexagons",
            {
                "hexagons": [[0, 0, 5]],
                "outer_side_length": 1.25,
                "outer_center": [0, 0.01],
                "outer_angle_deg": 0,
            },
        ),
    ],
)
def test_published_layouts(problem, data):
    verdict = certlang.check(json.dumps(data).encode(), problem)
    assert verdict.objective in (Fraction(1, 4), Fraction(5, 4))


@given(st.integers(0, 7), st.sampled_from([3, 8, 70, 140]), st.integers(2, 4), st.randoms())
def test_unseparated_triples_against_enumeration(length, count, order, random):
    draw = np.random.default_rng(random.getrandbits(32))
    words = draw.integers(0, order, (count, 6 * length + 1))
    patterns = np.sort(draw.integers(0, order, (random.randrange(6), 3)), axis=1)
    keys = patterns @ [16, 4, 1]
    expected = None
    for i, j in combinations(range(count), 2):
        triples = np.sort(np.stack(np.broadcast_arrays(words[i], words[j], words[j + 1 :]), -1))
        bad = np.flatnonzero(~np.isin(triples @ [16, 4, 1], keys).any(axis=1))
        if len(bad):
            expected = words[[i, j, j + 1 + bad[0]]].tolist()
            break
        if i > 1:
            return  # enumeration is too slow from here
    assert unseparated_triple(words.tolist(), patterns.tolist()) == expected


def test_an_unseparated_triple_far_into_a_code():
    code = np.eye(200, dtype=int).tolist()
    assert unseparated_triple(code, ["001"]) is None
    code[199] = np.add(code[70], code[130]).tolist()
    assert unseparated_triple(code, ["001"]) == [code[70], code[130], code[199]]


@pytest.mark.slow
def test_the_published_answers(shared):
    script = runpy.run_path(Path(__file__).parents[2] / "benchmarks/discovery.py")
    for entry in json.loads((shared / "discovery/manifest.json").read_bytes())["files"]:
        text, is_right = script["line_for"](entry, shared / "discovery")
        assert is_right, (entry["file"], text)
