"""The results of a check, as plain data. Printing them is a separate step."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from certlang import __version__
from certlang.problems.origin import Origin, Source, source_hash
from certlang.runtime.budget import USUAL_ALLOWANCE, Allowance, Budget
from certlang.runtime.errors import Span, Stop, Undecided
from certlang.values.refutation import Refutation as Refutation
from certlang.values.text import number_text

if TYPE_CHECKING:
    from certlang.problems.figures import Figure
    from certlang.values.form import Form

EXIT_CODES = {"valid": 0, "invalid": 1, "malformed": 2, "undecided": 3}
BUG_EXIT_CODE = 70
DIGITS = 12  # of a number that is printed, unless more are asked for
MOST_DIGITS = 1000
# Jupyter looks for its method on the verdict, which knows of no way to show itself but this name.
_NOTEBOOK_PLUG_IN = "certlang.notebook:verdict_html"


@dataclass(eq=False)
class Proof:
    """One step of a proof. Only kernels and rules make one.

    `rule` names the rule, and is "expansion" for a kernel. `summary` says what was shown, as in
    "5 words of length 2, all pairs tested". The prover fills in `name` and `steps`.
    """

    rule: str
    summary: str
    premises: tuple[Proof, ...] = ()
    size: int | None = None
    name: str | None = None
    steps: int = 0
    caveat: str | None = None  # the tolerance that it needed, which makes the verdict approximate

    def to_json(self, seen: dict[Proof, int] | None = None) -> dict[str, Any]:
        """The tree. A part that was used before appears again only as `{"same_as": id}`."""
        seen = {} if seen is None else seen
        if self in seen:
            return {"same_as": seen[self]}
        seen[self] = len(seen)
        return {
            "id": seen[self],
            "rule": self.rule,
            "name": self.name,
            "summary": self.summary,
            "size": None if self.size is None else number_text(self.size),
            "steps": self.steps,
            "premises": [premise.to_json(seen) for premise in self.premises],
        }


class Best(NamedTuple):
    """A best known value. If only its first digits are known, it lies from `low` to `high`."""

    value: int | Fraction
    text: str
    source: str
    low: int | Fraction
    high: int | Fraction


@dataclass
class Standing:
    """How an answer compares with the exam's reference and with the best value known here.

    The comparison is made when it is first read, which a search loop may never do.
    """

    reference: int | float | None = None
    ratio: float | None = None
    best: Best | None = None
    objective: Any = None
    sense: str | None = "max"
    allowance: Allowance = field(default=USUAL_ALLOWANCE, compare=False, repr=False)

    @property
    def best_known(self) -> int | Fraction | None:
        return self.best.value if self.best else None

    @property
    def best_known_source(self) -> str | None:
        return self.best.source if self.best else None

    @cached_property
    def against_best(self) -> str | None:
        """One of "beats", "equals" and "trails", if the answer is valid."""
        if self.best is None or self.objective is None:
            return None
        try:
            with self.allowance.spending():
                is_below = self.objective < self.best.low
                if not is_below and self.objective <= self.best.high:
                    return "equals"
        except Undecided:
            return None
        return "beats" if is_below == (self.sense == "min") else "trails"

    @cached_property
    def parts_at_digit(self) -> int | None:
        """The first significant digit in which the objective differs from the best known value."""
        from certlang.problems.digits import parting_digit

        if self.against_best not in ("beats", "trails"):
            return None
        with suppress(Undecided), self.allowance.spending():
            return parting_digit(self.objective, self.best_known)
        return None

    def to_json(self) -> dict[str, Any]:
        fields = {
            "reference": self.reference,
            "ratio": self.ratio,
            "best_known": self.best and self.best.text,
            "best_known_source": self.best_known_source,
            "against_best": self.against_best,
            "parts_at_digit": self.parts_at_digit,
        }
        return {key: value for key, value in fields.items() if value is not None}


class Violations(NamedTuple):
    """How often one condition fails, and by how much at worst if it compares numbers.

    `count` is None where the failures could not be counted.
    """

    condition: str
    count: int | None  # type: ignore[assignment]
    worst: float | None = None


_T = TypeVar("_T")


class _Wording(Generic[_T]):
    """A field of a verdict that is brought up to date before it is first read or replaced."""

    def __init__(self, default: _T) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, verdict: Verdict | None, owner: type) -> _T:
        return self.default if verdict is None else verdict._reworded()[self.name]

    def __set__(self, verdict: Verdict, value: _T) -> None:
        verdict._reworded()[self.name] = value


@dataclass(repr=False)
class Verdict:
    """The outcome of a check. Unless `status` is "valid", there is no objective and no proof."""

    status: str
    problem: str | None = None
    objective: Any = None
    message: _Wording[str] = _Wording("")
    witness: _Wording[dict[str, Any] | None] = _Wording(None)
    proof: Proof | None = None
    code: str | None = None
    hint: _Wording[str | None] = _Wording(None)
    span: Span | None = None
    notes: tuple[str, ...] = ()  # how the input was read, and any caveat of the proof
    steps: int = 0
    standing: Standing | None = None
    path: str | None = None  # of the file that the span is in, if not the answer's
    violated: tuple[Violations, ...] | None = None  # if they were asked for
    family: Any = field(default=None, compare=False)  # the problem itself, a `Family`
    form: Form | None = field(default=None, compare=False)
    source: Source = field(default=None, compare=False)
    allowance: Allowance = field(default=USUAL_ALLOWANCE, compare=False)

    @classmethod
    def from_stop(cls, stop: Stop, problem: str | None = None) -> Verdict:
        return cls(
            stop.status,
            problem,
            message=stop.message,
            witness=stop.witness,
            code=stop.code,
            hint=stop.hint,
            span=stop.span,
            path=stop.path,
        )

    def conclude(self, standing: Standing | None, budget: Budget) -> None:
        """Add the standing, and hold all work that is put off to the limits of the check."""
        self.standing, self.allowance = standing, Allowance(budget.seconds, budget.memory)
        if standing is not None:
            standing.allowance = self.allowance

    def reword_when_read(self, reword: Callable[[Verdict], None]) -> None:
        """Put off work on the message, witness and hint, which a search loop may never read."""
        vars(self)["_reword"] = reword

    def _reworded(self) -> dict[str, Any]:
        state = vars(self)
        if reword := state.pop("_reword", None):
            reword(self)
        return state

    @property
    def valid(self) -> bool:
        return self.status == "valid"

    def __bool__(self) -> bool:
        return self.valid

    @property
    def approximate(self) -> bool:
        """Whether the answer is valid only to its family's tolerance. `check` never says so."""
        return self.proof is not None and self.proof.caveat is not None

    @property
    def violations(self) -> int | None:
        """The number of failures in all, if they were asked for and could be counted."""
        counts = [each.count for each in self.violated or () if each.count is not None]
        return sum(counts) if counts or self.violated == () else None

    @property
    def input_sha256(self) -> str | None:
        return source_hash(self.source)

    @cached_property
    def origin(self) -> Origin | None:
        """Where the family that judged the answer is defined."""
        return None if self.family is None else self.family.origin

    @cached_property
    def figure(self) -> Figure | None:
        """What the field quotes in place of the objective, such as a rate."""
        has_one = self.valid and self.family is not None and isinstance(self.objective, int)
        return self.family.figure(self.objective) if has_one and self.objective > 0 else None

    def bounds(self, digits: int = DIGITS) -> tuple[str, str] | None:
        """Two decimals that enclose the objective, and agree to so many significant digits."""
        from certlang.problems.digits import bounds

        if not self.valid or self.objective is None:
            return None
        return bounds(self.objective, digits, self.allowance)

    def to_json(self, digits: int = DIGITS) -> dict[str, Any]:
        from certlang.algebra.decimals import exact_text
        from certlang.problems.digits import figure_bounds

        objective, bounds = self.objective, self.bounds(digits)
        more: dict[str, Any] = {}
        if objective is not None:
            objective = str(objective) if isinstance(objective, float) else exact_text(objective)
        if self.figure is not None:
            ends = list(figure_bounds(self.figure, digits))
            more["figure"] = {"name": self.figure.name, "bounds": ends}
        if self.violated is not None:
            more |= {
                "violations": self.violations,
                "violated": [v._asdict() for v in self.violated],
            }
        return {
            "status": self.status,
            "problem": self.problem,
            "objective": objective,
            "bounds": bounds and list(bounds),
            "approximate": self.approximate,
            "message": self.message,
            "witness": self.witness,
            "proof": self.proof and self.proof.to_json(),
            "code": self.code,
            "hint": self.hint,
            "line": self.span and self.span.line,
            "column": self.span and self.span.column,
            "notes": list(self.notes),
            "steps": self.steps,
            **more,
            **(self.standing.to_json() if self.standing else {}),
            "version": __version__,
            "input_sha256": self.input_sha256,
            "family": self.origin and self.origin.to_json(),
        }

    def __repr__(self) -> str:
        from certlang.problems.digits import quoted

        detail = self.message
        if self.valid and self.objective is not None:
            with suppress(Undecided):
                detail = f"objective {quoted(self.objective, DIGITS, self.allowance)}"
        origin = self.origin
        swap = f"as defined by {origin.path}" if origin and origin.replaces_shipped else None
        return f"<Verdict {'  '.join(filter(None, (self.status, self.problem, swap, detail)))}>"

    def _repr_html_(self) -> str:
        from pkgutil import resolve_name

        return resolve_name(_NOTEBOOK_PLUG_IN)(self)

    def __getstate__(self) -> dict[str, Any]:
        # A form may hold the certificate's functions, which cannot cross to another process.
        about = {"origin": self.origin, "figure": self.figure}
        return {**self._reworded(), **about, "family": None, "form": None}
