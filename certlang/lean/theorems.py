"""From a verdict to the source of a Lean module that proves it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from certlang.families.apfree import ApFree, Capset
from certlang.families.corners import Corners
from certlang.families.covering import Covering
from certlang.families.degdiam import DegDiam
from certlang.families.heilbronn.family import Heilbronn, HeilbronnShape
from certlang.families.kissing.family import Kissing, KissingTheta
from certlang.families.labs import Labs
from certlang.families.lineq import LinEq
from certlang.families.matmul import MatMul
from certlang.families.mols import Mols
from certlang.families.schur import Schur
from certlang.families.shannon import Shannon
from certlang.families.trifference import Trifference
from certlang.lean.checks import DEFAULT_SECONDS, NoTheorem, TooLarge, affordable, is_native
from certlang.lean.evidence import (
    designs,
    graphs,
    integers,
    schemes,
    spherical,
    triangles,
    trifference,
    words,
)
from certlang.lean.source import Declaration, declarations_text
from certlang.problems.family import Family
from certlang.problems.verdict import Proof, Verdict
from certlang.prove import STOPS, as_stop
from certlang.runtime.budget import Budget

THEOREM_NAME = "result"

_PROVERS: dict[type[Family], Callable[[Any, Any], Declaration]] = {
    Capset: words.cap,
    ApFree: words.progression_free,
    Shannon: words.shannon,
    Trifference: trifference.trifferent,
    LinEq: integers.solution_free,
    Corners: integers.corner_free,
    Schur: integers.colouring,
    Kissing: spherical.spherical_code,
    KissingTheta: spherical.spherical_code,
    Heilbronn: triangles.in_square,
    HeilbronnShape: triangles.in_triangle,
    DegDiam: graphs.graph,
    Covering: designs.covering,
    Mols: designs.orthogonal_squares,
    MatMul: schemes.scheme,
    Labs: designs.merit_factor,
}


@dataclass(frozen=True)
class Theorem:
    """`statement` is what is proved, and `declarations` is the source that ends in its proof."""

    statement: str
    declarations: str
    native_decide: bool

    def source(self, module: str) -> str:
        return f"import Certlang\n\nnamespace {module}\nopen Certlang\n\n{self.declarations}"


def theorem_of(verdict: Verdict, budget: Budget, seconds: float = DEFAULT_SECONDS) -> Theorem:
    """Find the evidence within the budget, for checks that take Lean about `seconds` at most.

    Raises `NoTheorem` with the reason if there is none.
    """
    if not verdict.valid:
        raise NoTheorem(f"the answer is {verdict.status}: {verdict.message}")
    prover = _PROVERS.get(type(verdict.family))
    if prover is None:
        raise NoTheorem("family files are out of scope: Lean has statements for built-in families")
    try:
        with budget:
            proof = affordable(partial(prover, verdict.family, verdict.form), seconds)
            last = replace(proof, stem=THEOREM_NAME, type=f"Certlang.{proof.type}")
            return Theorem(last.type, declarations_text(last), is_native(last))
    except TooLarge as cost:
        limit = f"the limit is {seconds:.0f} s (see `certlang lean --lean-seconds`)"
        raise NoTheorem(f"{_obstacle(verdict.proof)} would take {cost}; {limit}") from None
    except STOPS as error:
        cause = as_stop(error).message
        raise NoTheorem(f"{_obstacle(verdict.proof)} is beyond the budget: {cause}") from None


def _obstacle(proof: Proof | None) -> str:
    rules: dict[str, None] = {}
    waiting, seen = [proof] if proof else [], set()
    while waiting:
        if (step := waiting.pop()) not in seen:
            seen.add(step)
            rules[f"`{step.rule}`"] = None
            waiting += step.premises
    rules.pop("`expansion`", None)
    if not rules:
        return "the answer is too large: checking it"
    named = f"rule{'s' * (len(rules) > 1)} {', '.join(rules)}"
    return f"Lean has no proof by the {named} for an answer like this, and the best other check"
