"""The results of a check, as plain data. Printing them is a separate step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from certlang.runtime.errors import Invalid, Span, Stop
from certlang.values.text import jsonable, number_text
from certlang.values.types import Value

if TYPE_CHECKING:
    from certlang.problems.family import Family
    from certlang.values.form import Form

EXIT_CODES = {"valid": 0, "invalid": 1, "malformed": 2, "undecided": 3}
BUG_EXIT_CODE = 70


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
    caveat: str | None = None  # told to the user beside the verdict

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


@dataclass(eq=False)
class Refutation:
    """Why an answer is wrong, in a shape that a reader can check by hand.

    `points` are the members of the answer that are at fault, if any, as Python values.
    `facts` holds the rest of the witness by name, such as the set that is not covered.
    """

    code: str
    message: str
    points: tuple[Value, ...] = ()
    facts: dict[str, Value] = field(default_factory=dict)
    hint: str | None = None

    def error(self, span: Span | None = None) -> Invalid:
        error = Invalid(self.code, self.message, self.hint, span)
        points = {"points": self.points} if self.points else {}
        error.witness = jsonable({"kind": self.code, **points, **self.facts})
        return error


class Standing(NamedTuple):
    """How an answer compares with the exam's reference and with the best value known here."""

    reference: int | float | None = None
    ratio: float | None = None
    best_known: Any = None
    best_known_source: str | None = None
    against_best: str | None = None  # "beats", "equals" or "trails", if the answer is valid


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
    family: Family | None = field(default=None, compare=False)
    form: Form | None = field(default=None, compare=False)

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

    def to_json(self) -> dict[str, Any]:
        standing = self.standing._asdict() if self.standing else {}
        if standing.get("best_known") is not None:
            standing["best_known"] = number_text(standing["best_known"])
        return {
            "status": self.status,
            "problem": self.problem,
            "objective": None if self.objective is None else number_text(self.objective),
            "message": self.message,
            "witness": self.witness,
            "proof": self.proof and self.proof.to_json(),
            "code": self.code,
            "hint": self.hint,
            "line": self.span and self.span.line,
            "column": self.span and self.span.column,
            "notes": list(self.notes),
            "steps": self.steps,
            **{key: value for key, value in standing.items() if value is not None},
        }

    def __repr__(self) -> str:
        detail = self.message
        if self.valid and self.objective is not None:
            detail = f"objective {number_text(self.objective)}"
        return f"<Verdict {'  '.join(filter(None, (self.status, self.problem, detail)))}>"

    def _repr_html_(self) -> str:
        """Jupyter looks for this method, so it is the one place where an import goes upward."""
        from certlang.notebook import verdict_html

        return verdict_html(self)

    def __getstate__(self) -> dict[str, Any]:
        # A form may hold the certificate's functions, which cannot cross to another process.
        return {**self._reworded(), "family": None, "form": None}
