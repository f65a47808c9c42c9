"""Packings, point sets and step functions are drawn as their families ask."""

import pytest

import certlang
from certlang.families import declared
from certlang.pictures import figure

pytest.importorskip("matplotlib")


def texts(verdict):
    return " ".join(text.get_text() for text in figure(verdict).texts)


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("circles_square(n=3)", "The discs."),
        ("circles_rect(n=3)", "The discs."),
        ("hexagons(n=2)", "The polygons."),
        ("kakeya_needle(n=3)", "The polygons."),
        ("heilbronn_convex(n=5)", "The points."),
        ("heilbronn_equilateral(n=5)", "The points."),
        ("isosceles_free(n=9)", "The points."),
        ("maxmin(n=5, d=1)", "The points."),
        ("maxmin(n=5, d=4)", "three of their coordinates"),
        ("no5sphere(n=5)", "further back"),
        ("tammes(n=5)", "unit sphere"),
        *[(name, "each step") for name in ("autocorr1", "min_overlap", "flat_poly(n=8)")],
        ("ring_loading(m=3)", "each step"),
        *[(name, "cell") for name in ("epa", "admissible", "symmetric_weighing")],
        ("sumdiff_ghr", "stroke"),
    ],
)
def test_a_solution_is_drawn(problem, words):
    assert words in texts(certlang.check(certlang.construct(problem)))


def test_the_witness_is_marked():
    verdict = certlang.check([(0.5, 0.5, 0.25), (0, 0, 0), (0.6, 0.5, 0.25)], "circles_square(n=3)")
    colours = figure(verdict).axes[0].collections[0].get_facecolor()
    assert (colours[:, 0] > 0.8).tolist() == [True, False, True]


@pytest.mark.parametrize("picture", ["7", '{"discs": 7}', '{"discs": [[1], "ab"]}', "1 / 0"])
def test_a_faulty_picture_leaves_the_drawing_of_the_type(tmp_path, monkeypatch, picture):
    monkeypatch.setattr(declared, "_added", {})
    (tmp_path / "own.family").write_text(f"family own given f: list[real] picture = {picture}")
    certlang.add_families(tmp_path)
    assert "each step" in texts(certlang.check([1, 2], "own"))


def own_verdict(tmp_path, monkeypatch, given, answer):
    monkeypatch.setattr(declared, "_added", {})
    (tmp_path / "own.family").write_text(f"family own(n) given S: {given} maximize len(S) / 300")
    certlang.add_families(tmp_path / "own.family")
    return certlang.check(f"answer {answer}", "own(n=5)")


def test_a_grid_has_the_size_of_its_type(tmp_path, monkeypatch):
    verdict = own_verdict(tmp_path, monkeypatch, "set[tuple[0..n-1, 0..n]]", "{(1, 1)}")
    assert figure(verdict).axes[0].images[0].get_array().shape == (5, 6)
    assert "objective 1/300 = 0.00333333333333..." in texts(verdict)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_numbers_near_the_largest_float_are_not_plotted(tmp_path, monkeypatch):
    verdict = own_verdict(tmp_path, monkeypatch, "set[int]", "{-17 * 10^307, 17 * 10^307}")
    assert verdict.valid and "stroke" not in texts(verdict)


def test_a_complex_scheme_is_shown():
    text = "i = (0, 1)\nanswer [([i], [i, 0], [-1, 0]), ([(1, 1)], [0, (1/2, -1/2)], [0, 1])]"
    assert "valid, objective 2" in texts(
        certlang.check(text, "matmul(n=1, m=1, p=2, complex=True)")
    )
