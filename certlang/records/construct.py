"""The best certificate for a problem that the package has, or can put together."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from certlang.api import decide, make_budget
from certlang.families.apfree import Progressions
from certlang.families.corners import Corners
from certlang.families.covering import Covering
from certlang.families.degdiam import DegDiam
from certlang.families.heilbronn.family import TriangleProblem
from certlang.families.kissing.family import SphericalCode
from certlang.families.labs import Labs
from certlang.families.lineq import LinEq
from certlang.families.matmul import MatMul
from certlang.families.mols import Mols
from certlang.families.schur import Schur
from certlang.families.shannon import Shannon
from certlang.families.trifference import Trifference
from certlang.problems.family import Family
from certlang.problems.verdict import Verdict
from certlang.prove import STOPS, as_stop
from certlang.records import codes, designs, geometry, integers
from certlang.records.store import Piece, records
from certlang.request import find_problem
from certlang.runtime.budget import DEFAULT_MEMORY, STEPS_PER_SECOND, Budget, Progress
from certlang.runtime.errors import Undecided
from certlang.sources import load
from certlang.values.text import number_text
from certlang.values.types import Irrational, Value

_LONGEST_EXPECT_BITS = 250
_MOST_PARAMETER_DIGITS = 300  # candidates are compared in floats
# Of what is left of the budget: until one candidate holds, and after that.
_FIRST_SHARE = 0.7
_LATER_SHARE = 0.1

_SEARCHES: dict[type, Callable[[Any], Iterator[Piece]]] = {
    Progressions: codes.progression_free,
    Shannon: codes.shannon,
    Trifference: codes.trifference,
    LinEq: integers.lineq,
    Corners: integers.corners,
    Schur: integers.schur,
    Labs: integers.labs,
    SphericalCode: geometry.spherical_code,
    TriangleProblem: geometry.heilbronn,
    DegDiam: designs.degdiam,
    Covering: designs.covering,
    Mols: designs.mols,
    MatMul: designs.matmul,
}


def construct(
    problem: str | Family,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    progress: Progress | None = None,
) -> str:
    """A certificate that checks within the budget. Raises `Stop` if there is none."""
    return construction(problem, budget, memory=memory, progress=progress)[0]


def construction(
    problem: str | Family,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    progress: Progress | None = None,
) -> tuple[str, Value]:
    """The certificate that `construct` gives, and its objective."""
    allowance = make_budget(budget, memory, progress)
    try:
        with allowance:
            family: Any = find_problem(problem)
            _require_writable(family)
            stored = [record for record in records(family.name) if record.problem == family]
            best = max(stored, key=lambda record: _worth(family, record.value), default=None)
            if best is not None and budget is None:  # the tests check each under that budget
                return best.text, best.value
            search = next((f for kind, f in _SEARCHES.items() if isinstance(family, kind)), None)
            if search is None:
                given, pieces = family.untested_certificate(), []
            else:
                given, pieces = best and best.text, list(search(family))
    except STOPS as error:
        raise as_stop(error) from None

    trials = _Trials(family, allowance)
    if given and (verdict := trials.run(given)).valid:
        return given, verdict.objective
    if search is None and verdict.status != "undecided":
        _blame_solution(family, allowance)
    winner = trials.best(pieces)
    if winner is None:
        because = f" ({trials.failures[0]})" if trials.failures else ""
        message = f"this package has no construction for {family} that checks{because}"
        raise Undecided("no-construction", message)
    return _certificate(family, winner, expect=True), winner.value


def _blame_solution(family: Family, allowance: Budget) -> None:
    """The family can say where in its file the solution fails."""
    try:
        with allowance:
            family.certificate()
    except STOPS as error:
        raise as_stop(error) from None


def _require_writable(family: Family) -> None:
    for name, value in family.params.items():
        if isinstance(value, int) and abs(value) >= 10**_MOST_PARAMETER_DIGITS:
            message = f"the parameter {name} has more than {_MOST_PARAMETER_DIGITS} digits"
            raise Undecided("no-construction", message)


def _worth(family: Family, value: Value) -> Value:
    return value if family.sense == "max" else -value


class _Trials:
    """Checks candidates, all within one allowance."""

    def __init__(self, family: Family, allowance: Budget) -> None:
        self.family = family
        self.allowance = allowance
        self.failures: list[str] = []

    def run(self, text: str, share: float = 1) -> Verdict:
        whole = self.allowance
        budget = Budget(share * whole.left / STEPS_PER_SECOND, whole.memory, whole.progress)
        verdict = decide(lambda: load(text, self.family), budget)
        whole.spent += budget.spent
        if verdict.code == "clock":  # a stalled machine must not settle for a weaker answer
            raise Undecided("clock", verdict.message, verdict.hint)
        if not verdict.valid:
            self.failures.append(verdict.message)
        return verdict

    def best(self, pieces: list[Piece]) -> Piece | None:
        """Pieces that state a value are tried best first, until one holds. All others are tried."""
        stated = [piece for piece in pieces if piece.value is not None]
        stated.sort(key=lambda piece: _worth(self.family, piece.value), reverse=True)
        found: list[Piece] = []
        for piece in stated + [piece for piece in pieces if piece.value is None]:
            if not found or piece.value is None:
                share = _LATER_SHARE if found else _FIRST_SHARE
                verdict = self.run(_certificate(self.family, piece), share)
                if verdict.valid:
                    found.append(piece._replace(value=verdict.objective))
        return max(found, key=lambda piece: _worth(self.family, piece.value), default=None)


def _certificate(family: Family, piece: Piece, expect: bool = False) -> str:
    about = "".join(f"# {line}\n" for line in textwrap.wrap(piece.about, 98))
    definitions = "".join(f"\n{text.strip()}\n" for text in piece.definitions)
    text = f"{about}problem {family}\n{definitions}\nanswer {piece.expression}\n"
    can_expect = expect and not isinstance(piece.value, Irrational)
    if can_expect and piece.value.numerator.bit_length() <= _LONGEST_EXPECT_BITS:
        text += f"expect {number_text(piece.value)}\n"
    return text
