"""Every proof rule. A family offers entries of this list, and a rule is loaded when it is tried.

`python -m certlang.families.register` prints the table in `docs/rules.md`.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from certlang.problems.family import Prover, Rule
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import off_the_clock

_LOADED: dict[str, Rule] = {}


@dataclass(frozen=True)
class Entry:
    """`place` is "module:function" under `families`, and `page` is under `docs/rules`."""

    name: str
    place: str
    families: tuple[str, ...]
    forms: str
    page: str

    @property
    def function(self) -> Rule:
        if self.place not in _LOADED:
            module, name = self.place.split(":")
            with off_the_clock():
                _LOADED[self.place] = getattr(import_module(f"certlang.families.{module}"), name)
        return _LOADED[self.place]

    def __call__(self, problem: Any, form: Any, prover: Prover) -> Proof | Refutation | None:
        return self.function(problem, form, prover)


RULES: list[Entry] = []


def _add(name: str, place: str, families: str, forms: str, page: str) -> Entry:
    RULES.append(Entry(name, place, tuple(families.split()), forms, page))
    return RULES[-1]


SUBSET = _add(
    "a subset of a valid set",
    "rules.subsets:subset",
    "capset apfree_q shannon trifference lineq corners kissing kissing_theta",
    "`A & B`, `A - B`",
    "orbits-and-subgroups",
)
SAMPLE = _add(
    "a fault among the first points",
    "rules.subsets:sample",
    "capset apfree_q shannon trifference lineq corners",
    "any that is too large to test",
    "orbits-and-subgroups",
)
UNION_OF_PRODUCTS = _add(
    "unions of products",
    "rules.unions:union_of_products",
    "capset apfree_q shannon trifference",
    "`*`, `^`, `|`, `&` and `-`, at any depth",
    "unions-of-products",
)
ORBITS = _add(
    "orbits of words",
    "rules.orbits:orbits",
    "capset apfree_q shannon trifference",
    "`orbit`",
    "orbits-and-subgroups",
)
SUBGROUP_CODE = _add(
    "short words of a subgroup",
    "rules.subgroups:subgroup_code",
    "shannon",
    "`span`",
    "orbits-and-subgroups",
)
SUBGROUP_PROGRESSION = _add(
    "progressions in a subgroup",
    "rules.subgroups:subgroup_progression",
    "capset apfree_q",
    "`span`",
    "orbits-and-subgroups",
)
PARABOLOID = _add(
    "paraboloids", "rules.quadratic:paraboloid", "capset apfree_q", "`paraboloid`", "quadrics"
)
QUADRIC = _add("quadrics", "rules.quadratic:quadric", "capset apfree_q", "`quadric`", "quadrics")
SPHERE = _add("digits on a sphere", "rules.carries:sphere", "lineq", "`numerals`", "digits")
CARRY_AUTOMATON = _add(
    "the carry automaton", "rules.carries:carry_automaton", "lineq", "`numerals`", "digits"
)
DIFFERENCE_LIFT = _add(
    "the difference lift", "rules.diagonals:difference_lift", "corners", "`diagonals`", "digits"
)
TEMPLATE = _add("templates", "rules.templates:template", "schur", "`template`", "digits")
FIRST_NUMBERS = _add(
    "a sum among the first numbers",
    "rules.templates:first_numbers",
    "schur",
    "`template`",
    "digits",
)
LINEAR_CODE = _add(
    "linear codes", "trifference.linear:linear_code", "trifference", "`span`", "trifference"
)
LISTED_COSET = _add(
    "listed cosets", "trifference.linear:listed_coset", "trifference", "a long list", "trifference"
)
BY_DISTANCE = _add(
    "concatenation by distance",
    "trifference.concatenation:by_distance",
    "trifference",
    "`concatenate`",
    "trifference",
)
PAST_DISTANCE = _add(
    "concatenation past distance",
    "trifference.concatenation:past_distance",
    "trifference",
    "`concatenate` of `reed_solomon`",
    "trifference",
)
EXACT_OUTER = _add(
    "the exact outer test",
    "trifference.concatenation:exact_outer",
    "trifference",
    "`concatenate` of `span`",
    "trifference",
)
AS_LINEAR_CODE = _add(
    "linear concatenation",
    "trifference.concatenation:as_linear_code",
    "trifference",
    "`concatenate` of `span`",
    "trifference",
)
PADDED_CODE = _add(
    "padded codes", "trifference.products:product", "trifference", "`A * B`", "trifference"
)
UNSEPARATED_UNION = _add(
    "words that are separated nowhere",
    "trifference.products:unseparated_union",
    "trifference",
    "`|`, `&` and `-`, for m > 1",
    "trifference",
)
GREATEST_INNER_PRODUCTS = _add(
    "greatest inner products",
    "kissing.products:greatest_inner_products",
    "kissing kissing_theta",
    "unions of products and of subsets",
    "spherical-codes",
)
REPRESENTATIVES = _add(
    "orbits and sign shells",
    "kissing.symmetry:representatives",
    "kissing kissing_theta",
    "`signs`, `arrangements`, `orbit`",
    "spherical-codes",
)
GRAM_MATRIX = _add(
    "Gram matrices",
    "kissing.inner_products:gram_matrix",
    "kissing kissing_theta",
    "`gram`",
    "spherical-codes",
)
VOLTAGES = _add(
    "one vertex of each fibre",
    "degdiam.voltages:one_vertex_of_each_fibre",
    "degdiam",
    "`cayley`, `lift`",
    "voltage-graphs",
)
BLOCK_ORBITS = _add(
    "one point of each orbit",
    "covering.orbits:one_point_of_each_orbit",
    "covering",
    "`orbit`",
    "covering-orbits",
)
MACNEISH = _add("MacNeish's product", "mols.product:macneish", "mols", "`kronecker`", "kronecker")
SCHEME_PRODUCT = _add(
    "products of schemes", "matmul.product:kronecker_product", "matmul", "`kronecker`", "kronecker"
)


def table() -> str:
    lines = ["| rule | problems | forms |", "|---|---|---|"]
    for rule in RULES:
        forms = rule.forms.replace("|", "\\|")
        lines.append(
            f"| [{rule.name}](rules/{rule.page}.md) | {', '.join(rule.families)} | {forms} |"
        )
    return "\n".join(lines)


if __name__ == "__main__":
    print(table())
