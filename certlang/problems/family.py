"""A family of problems, its proof rules, and the claim that an answer solves one of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.errors import Malformed, Span
from certlang.values.form import Form
from certlang.values.text import show
from certlang.values.types import Exact, Set, Stream, Value


class Prover(Protocol):
    """What a rule is given to establish its premises, which may belong to other problems."""

    memo: dict[Hashable, Any]  # for tables that a rule shares within one check

    def prove(self, family: Family, form: Form) -> Proof | Refutation:
        """Decide a form that `family.coerce` gave, or a part of one, by rule or by expansion."""


Rule: TypeAlias = Callable[[Any, Any, Prover], Proof | Refutation | None]
"""Takes a problem, a form and a prover. None means that this rule cannot say.

A rule charges before it works. The prover drops it once it costs more than expansion would.
"""


class Family(ABC):
    """An instance is a problem. Subclasses are frozen dataclasses whose fields are the parameters.

    `__post_init__` checks their domain and makes them hashable.
    """

    name: ClassVar[str]
    sense: ClassVar[str | None] = "max"  # "min", or None if there is no objective

    @abstractmethod
    def coerce(self, value: Value) -> Form:
        """Check the shape of an answer, without listing a form unless there is no other way.

        Takes values of the language, plain lists and NumPy arrays. Raises Malformed or Invalid.
        """

    @abstractmethod
    def test(self, form: Form) -> Proof | Refutation:
        """Expand the form and run the kernel: the one place where the property is written."""

    @abstractmethod
    def cost(self, form: Form) -> int:
        """Roughly the steps that `test` would take, found without expanding."""

    def rules(self, form: Form) -> Sequence[Rule]:
        """The rules to try on this form, in order. They are imported here, when first needed."""
        return ()

    def objective(self, form: Form) -> Exact | None:
        """The exact value of a form that has been proved."""
        return form.size()

    def listing(self, form: Form) -> Iterator[Any]:
        """The explicit answer in parts, arrays or lists, which joined are what `coerce` takes."""
        return form.blocks()

    def form_of_stream(self, stream: Stream) -> Form | None:
        """A form that is the same answer as this generator, which then need not be listed."""
        return None

    def greedy(self, candidates: Value, start: Value) -> Set:
        """The members of `start`, and each new candidate in turn that keeps the property."""
        raise Malformed("no-greedy", f"`greedy` does not apply to {self.name}")

    @property
    def params(self) -> dict[str, Value]:
        """Every parameter, defaults included. These become names in a certificate."""
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def __str__(self) -> str:
        """The problem as a certificate states it, without the options that are off."""
        return self._text

    @cached_property
    def _text(self) -> str:
        stated = [(k, v) for k, v in self.params.items() if v is not None and v is not False]
        return f"{self.name}({', '.join(f'{k}={show(v, 4000)}' for k, v in stated)})"


def require_integer(family: Family, name: str, least: int | None, most: int | None = None) -> None:
    """Refuse a parameter outside its domain."""
    value = getattr(family, name)
    if type(value) is int and (least is None or value >= least) and (most is None or value <= most):
        return
    domain = "" if least is None else f" of at least {least}"
    domain = domain if most is None else f" in {least}..{show(most)}"
    message = f"{family.name} needs {name} to be an integer{domain}, but it is {show(value)}"
    raise Malformed("bad-parameter", message)


class Expectation(NamedTuple):
    """What a certificate says of its objective. `relation` is "==", ">=" or "<="."""

    relation: str
    value: Value
    span: Span | None = None


@dataclass
class Claim:
    """An answer to a problem, read but not yet checked."""

    problem: Family
    answer: Value
    span: Span | None = None  # of the answer, in a certificate
    expectations: tuple[Expectation, ...] = ()
    notes: tuple[str, ...] = ()  # how a file was read
    lemmas: tuple[tuple[str, Family, Form], ...] = ()  # named parts that must be valid too
