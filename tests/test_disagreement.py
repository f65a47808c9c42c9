"""If the object that is tested differs from the one that is counted, there is no verdict."""

import pytest

import certlang
from certlang.expanders.base import Shape
from certlang.expanders.sets.product import Product
from certlang.families import register
from certlang.families.apfree import Capset
from certlang.problems.verdict import Proof
from certlang.values.form import Disagreement

SQUARE = "problem capset(d=2)\nanswer {0, 1}^2"


def test_a_rule_that_proves_another_size(monkeypatch):
    monkeypatch.setitem(
        register._LOADED, register.UNION_OF_PRODUCTS.place, lambda *_: Proof("", "", size=5)
    )
    with pytest.raises(Disagreement, match="tested 5 members"):
        certlang.check(SQUARE)


def test_a_listing_of_another_size(monkeypatch):
    monkeypatch.setattr(Product, "count", lambda _: 5)
    with pytest.raises(Disagreement, match="counted as 5"):
        certlang.check("problem capset(d=2)\nS = {0, 1}^2\nanswer S if len(S) else []", rules=False)


def test_a_listing_of_another_width(monkeypatch, cli, tmp_path):
    monkeypatch.setattr(Product, "measure", lambda _: Shape(3, 0, 1))
    (tmp_path / "x.cert").write_text("problem capset(d=3)\nanswer {0, 1}^2")
    assert cli("check", tmp_path / "x.cert", "--no-rules")[0] == 70


@pytest.mark.parametrize("answer", ["{0, 1}^3", "GF(5)({0, 1})^2"])
def test_points_of_another_space(monkeypatch, answer):
    monkeypatch.setattr(Capset, "coerce", lambda _, form: form)
    with pytest.raises(Disagreement, match="took points"):
        certlang.check(f"problem capset(d=2)\nanswer {answer}", rules=False)
