"""A family of problems, its proof rules, and the claim that an answer solves one of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

from certlang.problems.answer_type import Answer, Reading, Type
from certlang.problems.figures import Figure
from certlang.problems.origin import Origin, built_in_origin
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.errors import Malformed, Span
from certlang.values.containers import listed
from certlang.values.form import Form, Kind, require_kind
from certlang.values.text import show
from certlang.values.types import Exact, Set, Stream, Value, kind_of

_IN_FULL = 1 << 60


class Prover(Protocol):
    """What a rule is given to establish its premises, which may belong to other problems."""

    memo: dict[Hashable, Any]  # for tables that a rule shares within one check

    def prove(self, family: Family, form: Form) -> Proof | Refutation:
        """Decide a form that `family.coerce` gave, or a part of one, by rule or by expansion."""


Rule: TypeAlias = Callable[[Any, Any, Prover], Proof | Refutation | None]
"""Takes a problem, a form and a prover. None means that this rule cannot say.

A rule charges before it works. The prover drops it once it costs more than expansion would.
"""


class Space(NamedTuple):
    """A coordinate is a plain number, or an element of the field with `order` elements."""

    width: int
    order: int | None = None


class Family(ABC):
    """An instance is a problem. Subclasses are frozen dataclasses whose fields are the parameters.

    `__post_init__` checks their domain and makes them hashable. The class is the family's one
    description: every command works from it, and from the type of its answer.
    """

    name: ClassVar[str]
    answer: ClassVar[Type]  # its sizes name parameters
    task: ClassVar[str]  # the statement, with parameters in braces
    takes: ClassVar[frozenset[Kind]] = frozenset(Kind)  # the kinds of forms that can be answers
    sense: ClassVar[str | None] = "max"  # "min", or None if there is no objective
    objective_may_be_negative: ClassVar[bool] = False
    solution_expression: ClassVar[str | None] = None  # a modest answer, for any parameters
    example: ClassVar[str | None] = None  # a certificate for models, which gives no record away
    helpers: ClassVar[tuple[str, ...]] = ()  # the built-ins that models are told of
    proved_forms: ClassVar[tuple[str, ...]] = ()  # for hints: the forms that it has rules for

    @cached_property
    def answer_type(self) -> Type:
        return self.answer.given(self.params)

    @property
    def origin(self) -> Origin:
        return built_in_origin(type(self))

    @classmethod
    def infer(cls, answer: Value, known: Mapping[str, Value]) -> dict[str, Value]:
        """The parameters that a listed answer fixes, other than the sizes of its type."""
        return {}

    def accept(self, value: Value) -> Form:
        """An answer as the form that is proved: `coerce`, for the kinds that the family takes."""
        require_kind(value, self.takes, self.name)
        return self.coerce(value)

    def coerce(self, value: Value) -> Form:
        """Check the shape of an answer, without listing a form unless there is no other way.

        Takes values of the language, plain lists and NumPy arrays. Raises Malformed or Invalid.
        A family with a kernel overrides this, to make its arrays directly.
        """
        return Answer(self.answer_type.conform(value, Reading()))

    @abstractmethod
    def test(self, form: Form) -> Proof | Refutation:
        """Expand the form and run the kernel: the one place where the property is written."""

    def cost(self, form: Form) -> int:
        """Roughly the steps that `test` would take, to weigh rules against. It expands nothing."""
        return 0

    def rules(self, form: Form) -> Sequence[Rule]:
        """The rules to try on this form, in order. They are imported here, when first needed."""
        return ()

    def objective(self, form: Form) -> Exact | None:
        """The exact value of a form that has been proved."""
        return self.size(form)

    def size(self, form: Form) -> int:
        """What a proof's `size` counts."""
        return form.size()

    def space(self) -> Space | None:
        """Where the points lie, if answers are sets of points."""
        return None

    def figure(self, objective: int) -> Figure | None:
        """What the field quotes in place of a positive objective."""
        return None

    def baseline(self) -> int | None:
        """The objective of the answer that takes no thought, where a plain ratio would mislead.

        Scores then measure the way from here to the reference on a logarithmic scale, which is a
        rate where sizes grow exponentially.
        """
        return None

    def listing(self, form: Form) -> Iterator[Any]:
        """The explicit answer in parts, arrays or lists, which joined are what `coerce` takes."""
        if not isinstance(form, Answer):
            return form.blocks()
        if not isinstance(form.value, (list, tuple, frozenset)):
            message = f"the answer is {kind_of(form.value)}, so there is nothing to list"
            raise Malformed("not-a-list", message)
        return iter([list(listed(form.value))])

    def form_of_stream(self, stream: Stream) -> Form | None:
        """A form that is the same answer as this generator, which then need not be listed."""
        return None

    def greedy(self, candidates: Value, start: Value) -> Set:
        """The members of `start`, and each new candidate in turn that keeps the property."""
        raise Malformed("no-greedy", f"`greedy` does not apply to {self.name}")

    def statement(self, latex: bool = False) -> str:
        """The task in words, with no word on the format of the answer."""
        return self.task.format_map({key: show(value, 4000) for key, value in self.params.items()})

    def in_full(self) -> str:
        """The problem as a certificate states it, with no parameter cut short."""
        stated = [(k, v) for k, v in self.params.items() if v is not None and v is not False]
        return f"{self.name}({', '.join(f'{k}={show(v, _IN_FULL)}' for k, v in stated)})"

    def certificate(self) -> str:
        """A certificate that builds the family's own solution."""
        return self.untested_certificate()

    def untested_certificate(self) -> str:
        """The same, for a caller who checks it anyway."""
        if self.solution_expression is None:
            raise Malformed("no-solution", f"{self.name} has no reference solution")
        return f"problem {self.in_full()}\nanswer {self.solution_expression}\n"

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
