"""The best certificate for a problem that the package has, or can put together."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from certlang.api import decide, make_budget
from certlang.families import BUILT_IN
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

_CANDIDATES: dict[str, Callable[[Any], Iterator[Piece]]] = {
    "capset": codes.progression_free,
    "apfree_q": codes.progression_free,
    "shannon": codes.shannon,
    "trifference": codes.trifference,
    "lineq": integers.lineq,
    "corners": integers.corners,
    "schur": integers.schur,
    "labs": integers.labs,
    "kissing": geometry.spherical_code,
    "kissing_theta": geometry.spherical_code,
    "heilbronn": geometry.heilbronn,
    "heilbronn_shape": geometry.heilbronn,
    "degdiam": designs.degdiam,
    "covering": designs.covering,
    "mols": designs.mols,
    "matmul": designs.matmul,
}


def construct(
    problem: str | Family,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    progress: Progress | None = None,
) -> str:
    """A certificate that checks within the budget. Raises `Stop` if there is none."""
    allowance = make_budget(budget, memory, progress)
    try:
        with allowance:
            family: Any = find_problem(problem)
            _require_writable(family)
            stored = [record for record in records(family.name) if record.problem == family]
            best = max(stored, key=lambda record: _worth(family, record.value), default=None)
            if best is not None and budget is None:  # the tests check each under that budget
                return best.text
            if family.name not in BUILT_IN:
                given, pieces = family.certificate(), []
            else:
                given, pieces = best and best.text, list(_CANDIDATES[family.name](family))
    except STOPS as error:
        raise as_stop(error) from None

    trials = _Trials(family, allowance)
    if given and trials.run(given).valid:
        return given
    winner = trials.best(pieces)
    if winner is None:
        because = f" ({trials.failures[0]})" if trials.failures else ""
        message = f"this package has no construction for {family} that checks{because}"
        raise Undecided("no-construction", message)
    return _certificate(family, winner, expect=True)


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
